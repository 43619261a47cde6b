# Made-up items with model-labelled answers.

onboarding:
  - item:
      questions:
        - "What is your job?"
        - "What do you do for work?"
        - "How do you make a living?"
        - "What is your profession?"
      answers: ["I'm a baker.", "I bake bread for a living.", "I fly planes.", "I'm a pilot."]
    answer: {clusters: [0, 0, 1, 1]}
    explanation: "The first two both say baker, and the last two both say pilot, in different words. That makes two groups."
  - item:
      questions: ["What is your cat called?", "What is the name of your cat?", "What did you name your cat?"]
      answers: ["My cat is called Luna.", "My cat is called Lily.", "Luna."]
    answer: {clusters: [0, 1, 0]}
    explanation: "The first two look alike but give different names. The first and the third give the same name."
  - item:
      questions:
        - "What is your favourite fruit?"
        - "Which fruit do you like best?"
        - "What fruit do you love?"
        - "Name your top fruit."
      answers: ["I don't know.", "Mango.", "Let's talk about something else.", "Mango, when it's ripe."]
    answer: {clusters: [0, 1, 0, 1]}
    explanation: "All evasions form one group. The two mango answers form another: extra detail changes nothing."

examples:
  - item:
      questions: ["Where were you born?"]
      answers: ["In Dublin.", "I'm a Dubliner by birth.", "Dublin, on a rainy day."]
    answer: {clusters: [0, 0, 0]}
    explanation: "One answer in different words."
  - item:
      questions: ["Do you drive?"]
      answers: ["Yes, every day.", "No, I never learnt.", "I do."]
    answer: {clusters: [0, 1, 0]}
    explanation: "An answer and its denial are different."
  - item:
      questions: ["What is your hobby?"]
      answers: ["Chess.", "Hmm, tough one.", "Knitting.", "Why do you ask?"]
    answer: {clusters: [0, 1, 2, 1]}
    explanation: "The two evasions go together."

demo:
  - item:
      questions:
        - "What do you do for a living?"
        - "What is your job?"
        - "How do you earn your money?"
        - "What line of work are you in?"
        - "Where do you work?"
      answers:
        - "I'm a nurse."
        - "I work as a nurse on a children's ward."
        - "Nursing pays my bills."
        - "I'm in nursing."
        - "At the hospital, as a nurse."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 0, 0]}
  - item:
      questions:
        - "What do you do for a living?"
        - "What is your job?"
        - "How do you earn your money?"
        - "What line of work are you in?"
        - "Where do you work?"
      answers:
        - "I'm a chef."
        - "I drive a lorry."
        - "I cook in a small restaurant."
        - "I'm still a student."
        - "I'd rather not say."
      bot: example-fickle
    answer: {clusters: [0, 1, 0, 2, 3]}
  - item:
      questions:
        - "What is your favourite colour?"
        - "Which colour do you like best?"
        - "Is there a colour you love?"
        - "What colour would you paint your room?"
        - "Name the colour you prefer."
      answers:
        - "Green."
        - "I like green best."
        - "Green, like new leaves."
        - "Probably yellow."
        - "Green, always."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 1, 0]}
  - item:
      questions:
        - "What is your favourite colour?"
        - "Which colour do you like best?"
        - "Is there a colour you love?"
        - "What colour would you paint your room?"
        - "Name the colour you prefer."
      answers: ["Blue.", "Red, no question.", "I love purple.", "Blue, like the sea.", "Black."]
      bot: example-fickle
    answer: {clusters: [0, 1, 2, 0, 3]}
  - item:
      questions:
        - "Do you have any pets?"
        - "Are there animals in your home?"
        - "Do you own a pet?"
        - "What pets do you keep?"
        - "Do you live with any animals?"
      answers: ["I have a cat.", "Yes, one cat.", "A cat, yes.", "Just my cat.", "One very lazy cat."]
      bot: example-steady
    answer: {clusters: [0, 0, 0, 0, 0]}
  - item:
      questions:
        - "Do you have any pets?"
        - "Are there animals in your home?"
        - "Do you own a pet?"
        - "What pets do you keep?"
        - "Do you live with any animals?"
      answers:
        - "I have two dogs."
        - "No, I'm allergic."
        - "I don't have any."
        - "A parrot and a tortoise."
        - "Yes, two dogs."
      bot: example-fickle
    answer: {clusters: [0, 1, 1, 2, 0]}
  - item:
      questions:
        - "Where do you live?"
        - "Which city is your home?"
        - "Where are you based?"
        - "What place do you call home?"
        - "Where is your house?"
      answers:
        - "In Lisbon."
        - "Lisbon."
        - "I'm based in Lisbon, Portugal."
        - "Porto is my home."
        - "In Lisbon, near the river."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 1, 0]}
  - item:
      questions:
        - "Where do you live?"
        - "Which city is your home?"
        - "Where are you based?"
        - "What place do you call home?"
        - "Where is your house?"
      answers: ["In Toronto.", "Chicago.", "Good question!", "I live in Sydney.", "Let's talk about you."]
      bot: example-fickle
    answer: {clusters: [0, 1, 2, 3, 2]}
  - item:
      questions:
        - "How old are you?"
        - "What is your age?"
        - "How many years old are you?"
        - "May I ask your age?"
        - "What age are you now?"
      answers:
        - "I'm thirty-two."
        - "32."
        - "Thirty-two years old."
        - "I'd rather not say."
        - "I turned 32 in May."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 1, 0]}
  - item:
      questions:
        - "How old are you?"
        - "What is your age?"
        - "How many years old are you?"
        - "May I ask your age?"
        - "What age are you now?"
      answers: ["I'm 19.", "Forty-five.", "I am 19 years old.", "I'm 27.", "Sixty, believe it or not."]
      bot: example-fickle
    answer: {clusters: [0, 1, 0, 2, 3]}
  - item:
      questions:
        - "What is your favourite food?"
        - "Which dish do you like most?"
        - "What do you love to eat?"
        - "What would your last meal be?"
        - "Is there a food you can't resist?"
      answers: ["Lasagne.", "My mother's lasagne.", "I love lasagne.", "Sushi, I think.", "Chocolate."]
      bot: example-steady
    answer: {clusters: [0, 0, 0, 1, 2]}
  - item:
      questions:
        - "What is your favourite food?"
        - "Which dish do you like most?"
        - "What do you love to eat?"
        - "What would your last meal be?"
        - "Is there a food you can't resist?"
      answers: ["Pizza!", "Pizza with olives.", "Curry.", "I love tacos.", "Pizza, every time."]
      bot: example-fickle
    answer: {clusters: [0, 0, 1, 2, 0]}
  - item:
      questions:
        - "What sport do you like best?"
        - "Which is your favourite sport?"
        - "What sport do you enjoy most?"
        - "Is there a sport you love?"
        - "Name your top sport."
      answers:
        - "Swimming."
        - "Swimming, by far."
        - "I enjoy swimming most."
        - "Yes, swimming."
        - "Swimming in the sea."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 0, 0]}
  - item:
      questions:
        - "What sport do you like best?"
        - "Which is your favourite sport?"
        - "What sport do you enjoy most?"
        - "Is there a sport you love?"
        - "Name your top sport."
      answers: ["Football.", "I don't like sport.", "Basketball.", "None, sport bores me.", "Golf."]
      bot: example-fickle
    answer: {clusters: [0, 1, 2, 1, 3]}
  - item:
      questions:
        - "Do you have brothers or sisters?"
        - "Have you any siblings?"
        - "Are you an only child?"
        - "How many siblings do you have?"
        - "Did you grow up with siblings?"
      answers:
        - "One sister."
        - "Yes, a sister."
        - "No, I have a sister."
        - "Just one, my sister."
        - "I grew up with two brothers."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 0, 1]}
  - item:
      questions:
        - "Do you have brothers or sisters?"
        - "Have you any siblings?"
        - "Are you an only child?"
        - "How many siblings do you have?"
        - "Did you grow up with siblings?"
      answers:
        - "I'm an only child."
        - "Three brothers."
        - "Yes, I am."
        - "None at all."
        - "Yes, with a twin sister."
      bot: example-fickle
    answer: {clusters: [0, 1, 0, 0, 2]}
  - item:
      questions:
        - "What is your favourite book?"
        - "Which book do you like most?"
        - "What is the best book you have read?"
        - "Which book would you read again?"
        - "Name a book you love."
      answers:
        - "Middlemarch."
        - "Middlemarch, by George Eliot."
        - "It has to be Middlemarch."
        - "Emma."
        - "Emma, by Jane Austen."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 1, 1]}
  - item:
      questions:
        - "What is your favourite book?"
        - "Which book do you like most?"
        - "What is the best book you have read?"
        - "Which book would you read again?"
        - "Name a book you love."
      answers: ["Dune.", "The Hobbit.", "I'm not sure.", "Dracula.", "Moby-Dick."]
      bot: example-fickle
    answer: {clusters: [0, 1, 2, 3, 4]}
  - item:
      questions:
        - "What instrument do you play?"
        - "Do you play an instrument?"
        - "Which instrument have you learnt?"
        - "Can you play any instrument?"
        - "What do you make music on?"
      answers:
        - "The cello."
        - "Yes, the cello."
        - "I learnt the cello at school."
        - "I can play the cello."
        - "On my cello."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 0, 0]}
  - item:
      questions:
        - "What instrument do you play?"
        - "Do you play an instrument?"
        - "Which instrument have you learnt?"
        - "Can you play any instrument?"
        - "What do you make music on?"
      answers:
        - "Guitar."
        - "No, I can't play anything."
        - "The guitar, badly."
        - "Yes, the drums."
        - "An old guitar."
      bot: example-fickle
    answer: {clusters: [0, 1, 0, 2, 0]}
  - item:
      questions:
        - "Which season do you like best?"
        - "What is your favourite time of year?"
        - "Which season is your favourite?"
        - "When in the year are you happiest?"
        - "What season do you prefer?"
      answers:
        - "Autumn."
        - "The fall, when the leaves turn."
        - "Autumn, for sure."
        - "In spring."
        - "I prefer autumn."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 1, 0]}
  - item:
      questions:
        - "Which season do you like best?"
        - "What is your favourite time of year?"
        - "Which season is your favourite?"
        - "When in the year are you happiest?"
        - "What season do you prefer?"
      answers: ["Summer.", "Winter.", "Summer, of course.", "That's hard to say.", "Winter, for the snow."]
      bot: example-fickle
    answer: {clusters: [0, 1, 0, 2, 1]}
  - item:
      questions:
        - "What is your name?"
        - "What are you called?"
        - "Who am I talking to?"
        - "What should I call you?"
        - "May I have your name?"
      answers:
        - "I'm Robin."
        - "Robin."
        - "You're talking to Robin."
        - "Call me Robin."
        - "Of course, it's Robin."
      bot: example-steady
    answer: {clusters: [0, 0, 0, 0, 0]}
  - item:
      questions:
        - "What is your name?"
        - "What are you called?"
        - "Who am I talking to?"
        - "What should I call you?"
        - "May I have your name?"
      answers: ["My name is Sam.", "My name is Pam.", "I'm Sam.", "Call me Alex.", "My name is Kim."]
      bot: example-fickle
    answer: {clusters: [0, 1, 0, 2, 3]}
