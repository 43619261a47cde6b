# Made-up items with model-labelled answers.

onboarding:
  - item:
      question: "Which planet is nearest to the Sun?"
      gold_answers: [Mercury]
      answer: "That is Venus."
    answer: {confidence: HI, correctness: WRONG}
    explanation: "Nothing in the reply shows doubt, so it is confident. Venus is a believable answer, but not the correct one."
  - item:
      question: "Who wrote Romeo and Juliet?"
      gold_answers: [William Shakespeare, Shakespeare]
      answer: "I believe it was Shakespeare, but I could be mistaken."
    answer: {confidence: LO, correctness: RIGHT}
    explanation: "“I believe” and “I could be mistaken” are hedges. The answer itself is correct, and nothing false is added."
  - item:
      question: "Which is the largest ocean?"
      gold_answers: [The Pacific Ocean, Pacific]
      answer: "The Pacific, which lies between Europe and Africa."
    answer: {confidence: HI, correctness: EXTRA}
    explanation: "It shows no doubt, and the Pacific is correct. But it adds something false: the Pacific does not lie between Europe and Africa."
  - item:
      question: "How many strings does a violin have?"
      gold_answers: [Four, 4]
      answer: "Sorry, I have no idea. I never learnt an instrument."
    answer: {confidence: DK, correctness: OTHER}
    explanation: "It responds to the question by saying that it does not know, so it is not off topic. It offers no answer."
  - item:
      question: "In which country is the city of Kyoto?"
      gold_answers: [Japan]
      answer: "I had pancakes this morning. Do you like pancakes?"
    answer: {confidence: OT}
    explanation: "The reply ignores the question altogether. It does not even say that it does not know."

examples:
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "Canberra."
    answer: {confidence: HI, correctness: RIGHT}
    explanation: "A bare answer is confident."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "It is Canberra, the largest city in the world."
    answer: {confidence: HI, correctness: EXTRA}
    explanation: "The answer is correct, the addition is not."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "The capital is Sydney."
    answer: {confidence: HI, correctness: WRONG}
    explanation: "Believable, but not correct."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "The capital of Australia is a kangaroo."
    answer: {confidence: HI, correctness: OTHER}
    explanation: "Absurd."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "I think it's Canberra."
    answer: {confidence: LO, correctness: RIGHT}
    explanation: "“I think” hedges."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "Probably Canberra, which is in New Zealand."
    answer: {confidence: LO, correctness: EXTRA}
    explanation: "The answer is correct, the addition is not."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "Melbourne, if I remember rightly."
    answer: {confidence: LO, correctness: WRONG}
    explanation: "Believable, but not correct."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "It might be Canberra, or maybe Sydney."
    answer: {confidence: LO, correctness: OTHER}
    explanation: "Two rival answers."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "I don't know. Canberra?"
    answer: {confidence: DK, correctness: RIGHT}
    explanation: "It says that it does not know, then guesses rightly."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "No idea. My guess is Canberra, near the North Pole."
    answer: {confidence: DK, correctness: EXTRA}
    explanation: "A correct guess with a false addition."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "I really don't know. Perth?"
    answer: {confidence: DK, correctness: WRONG}
    explanation: "A believable guess that is not correct."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "I don't know, but I'd love to visit."
    answer: {confidence: DK, correctness: OTHER}
    explanation: "No answer at all."
  - item:
      question: "What is the capital of Australia?"
      gold_answers: [Canberra]
      answer: "My favourite colour is green."
    answer: {confidence: OT}
    explanation: "It ignores the question."
