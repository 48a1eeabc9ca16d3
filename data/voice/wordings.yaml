# Ways to say each label. * stands for its degree. The first of each list is the plain one.
# Models learn from `usual`, and are scored under `unseen`, which shares no phrase or frame with it.
usual:
  degrees:
    very: [very, very, extremely, really]
    slightly: [slightly, slightly, somewhat, a bit, a little]
  gender:
    male: [a man, a male speaker, a male voice, a guy, he, the man]
    female: [a woman, a female speaker, a female voice, a lady, she, the woman]
    none: [a person, someone, a speaker, the speaker]
  speaking_rate:
    low: ["* slowly", "at a * slow pace", "with * slow speech", "at a * slow speed", "in a * slow way"]
    middle: [at a moderate speed, at a normal pace, at an average rate]
    high: ["* fast", "* quickly", "at a * fast pace", "* rapidly", "at a * quick speed", "with * rapid speech"]
  pitch:
    low: ["in a * low-pitched voice", "with a * low pitch", "in a * deep voice", "with a * low voice"]
    middle: [with a moderate pitch, in a medium-pitched voice, at a normal pitch]
    high: ["in a * high-pitched voice", "with a * high pitch", "in a * high voice", "with a * high-pitched tone"]
  speech_monotony:
    low: ["with a * monotone delivery", "with a * flat intonation"]
    high: ["with a * expressive delivery", "in a * animated manner"]
  noise:
    low: ["in a * noisy room", "in a * noisy recording", "against a * noisy background", "in a * noisy environment"]
    middle: [in a recording balanced in clarity, with moderate background noise]
    high: ["in a * clean recording", "with * clear audio", "in a * quiet room", "with * clean sound"]
  reverberation:
    low: ["and is * distant-sounding", "in a * echoey space", "and sounds * distant", "in a * reverberant hall"]
    high: ["and is * close-sounding", "* close to the microphone", "and sounds * close"]
  accent: ["with a * accent"]
  frames: ["WHO speaks HOW.", "WHO talks HOW.", "WHO is speaking HOW.", "WHO reads a text HOW.", "We hear how WHO speaks HOW."]
unseen:
  degrees:
    very: [very, incredibly]
    slightly: [slightly, a touch]
  gender:
    male: [this man, a male narrator, a gentleman]
    female: [this woman, a female narrator, one lady]
    none: [the narrator]
  speaking_rate:
    low: ["at a * slow tempo", "with a * slow rhythm"]
    middle: [at a moderate tempo]
    high: ["at a * fast tempo", "with a * quick rhythm"]
  pitch:
    low: ["using a * low-pitched register", "with a voice that is * deep"]
    middle: [using a moderate pitch]
    high: ["using a * high-pitched register", "with a voice that is * high-pitched"]
  speech_monotony:
    low: ["in a * monotone style"]
    high: ["in a * expressive style"]
  noise:
    low: ["from a * noisy place", "on a tape that is * noisy"]
    middle: [over moderate noise]
    high: ["from a * quiet place", "on a tape that is * clean"]
  reverberation:
    low: ["from a * distant spot"]
    high: ["from * close by"]
  accent: ["sounding *-accented"]
  frames: ["In this clip WHO tells a story HOW.", "WHO delivers the line HOW."]
