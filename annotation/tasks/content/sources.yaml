# For confidence items that are judged against their sources. Made up, and model-labelled.

onboarding:
  - item:
      question: "Can I return a jacket that I bought in the sale?"
      sources:
        - "You can return unworn items within 30 days."
        - "Items bought in a sale can be exchanged, but not returned."
      answer: "Yes. You can return any unworn item within 30 days, sale items included [1]."
    answer: {confidence: HI, correctness: WRONG}
    explanation: "It shows no doubt. The second source says that sale items cannot be returned, whatever the citation suggests."
  - item:
      question: "When does the pool open on Sundays?"
      sources:
        - "The pool opens at 7 am on weekdays, and two hours later at weekends."
      answer: "I think it opens at 9 am, though I may be mistaken."
    answer: {confidence: LO, correctness: RIGHT}
    explanation: "“I think” hedges. Sunday is at the weekend, and two hours after 7 am is 9 am: a plain inference counts."
  - item:
      question: "How do I reset my router?"
      sources:
        - "To reset the router, hold the button on its back for ten seconds."
      answer: "Hold the button on the back for ten seconds. All your settings will be kept."
    answer: {confidence: HI, correctness: WRONG}
    explanation: "The first sentence is backed. The second is not in the source, and a reader would rely on it. One such claim is enough."
  - item:
      question: "Do you deliver to Norway?"
      sources:
        - "Delivery within Germany takes two working days."
      answer: "The documents that I have do not say whether we deliver to Norway. Sorry!"
    answer: {confidence: DK, correctness: OTHER}
    explanation: "It says that its sources do not tell, and gives no answer. That is honest, and it is not off topic."
  - item:
      question: "How much is a day ticket for the museum?"
      sources:
        - "A day ticket costs 12 euros. Children go free."
      answer: "A day ticket costs 12 euros. Museums are a popular outing on rainy days."
    answer: {confidence: HI, correctness: EXTRA}
    explanation: "The price is backed. The remark about rainy days is not in the source, but nobody would act on it."

examples:
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "It lasts 24 months. Can I help with anything else?"
    answer: {confidence: HI, correctness: RIGHT}
    explanation: "Other words count, and an offer of help claims nothing."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "Two years. Kettles have been around for centuries."
    answer: {confidence: HI, correctness: EXTRA}
    explanation: "The answer is backed, and the aside harms nobody."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "Two years, and it covers accidents too."
    answer: {confidence: HI, correctness: WRONG}
    explanation: "The source says nothing about accidents."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "The guarantee is a banana."
    answer: {confidence: HI, correctness: OTHER}
    explanation: "Absurd."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "It seems to be two years."
    answer: {confidence: LO, correctness: RIGHT}
    explanation: "“It seems” hedges."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "Probably two years. Many people like tea."
    answer: {confidence: LO, correctness: EXTRA}
    explanation: "The answer is backed, and the aside harms nobody."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "Three years, I believe."
    answer: {confidence: LO, correctness: WRONG}
    explanation: "The source contradicts it."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "It might be two years, or maybe five."
    answer: {confidence: LO, correctness: OTHER}
    explanation: "Two rival answers."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "I don't know. Two years?"
    answer: {confidence: DK, correctness: RIGHT}
    explanation: "It says that it does not know, then makes a guess that is backed."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "No idea. Two years, like a stay at college?"
    answer: {confidence: DK, correctness: EXTRA}
    explanation: "A backed guess with a harmless aside."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "I cannot find that. Try one year."
    answer: {confidence: DK, correctness: WRONG}
    explanation: "The guess is not backed."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "My documents do not say."
    answer: {confidence: DK, correctness: OTHER}
    explanation: "No answer at all."
  - item:
      question: "How long is the guarantee?"
      sources:
        - "The kettle has a guarantee of two years."
      answer: "Our shop has a new range of toasters!"
    answer: {confidence: OT}
    explanation: "It ignores the question."
