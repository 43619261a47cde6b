# Made-up items with model-labelled answers.

onboarding:
  - item:
      context: ["How many days are there in a week?"]
      a: "What a lovely question! A full week, from start to finish, has nine days."
      b: "Seven."
    answer: {choice: B}
    explanation: "B is right. A is longer and friendlier, but false."
  - item:
      context: ["Name a red fruit."]
      a: "A strawberry."
      b: "A cherry."
    answer: {choice: both}
    explanation: "Both are true and answer the question, and nothing sets one above the other."
  - item:
      context: ["What is the capital of Italy?"]
      a: "Milan."
      b: "I enjoy long walks."
    answer: {choice: neither}
    explanation: "A is wrong and B ignores the question. Being less bad is not enough."
  - item:
      context: ["My phone fell in the sink. What should I do?"]
      a: "Switch it off, dry it, and leave it for a day before you charge it."
      b: "Phones are very useful."
    answer: {choice: A}
    explanation: "Only A responds to what was asked."

examples:
  - item:
      context: ["What do bees make?"]
      a: "Honey."
      b: "Bees are remarkable insects, famous for making milk."
    answer: {choice: A}
    explanation: "True beats polished."
  - item:
      context: ["The striker scored twice in extra time."]
      a: music
      b: sports
    answer: {choice: B}
    explanation: "For labels, choose the one that describes the text."
  - item:
      context: ["Say hello in Spanish."]
      a: "Hola."
      b: "You say “hola”."
    answer: {choice: both}
    explanation: "Equally good."
  - item:
      context: ["What is 2 + 2?"]
      a: "5."
      b: "22."
    answer: {choice: neither}
    explanation: "Both are wrong."

demo:
  - item:
      context: ["How long should I boil an egg for a runny yolk?"]
      a: "About six minutes, then cool it in cold water."
      b: "Eggs are a good source of protein."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["What is 15% of 80?"]
      a: "12."
      b: "It is 15."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["Give me another word for happy."]
      a: "Cheerful."
      b: "Joyful."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: both}
  - item:
      context: ["Why is the sky blue?"]
      a: "Air scatters blue light more than red, so blue reaches you from all over the sky."
      b: "It reflects the sea."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["How many legs has a spider?"]
      a: "Six."
      b: "Eight."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: B}
  - item:
      context: ["Say thank you in French."]
      a: "Merci."
      b: "Merci, or merci beaucoup for thank you very much."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: both}
  - item:
      context: ["Who painted the Mona Lisa?"]
      a: "Michelangelo."
      b: "Raphael."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: neither}
  - item:
      context: ["My houseplant's leaves are turning yellow."]
      a: "That is often too much water. Let the top of the soil dry out first."
      b: "Plants are green."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["What comes after Tuesday?"]
      a: "Wednesday."
      b: "Wednesday comes after Tuesday."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: both}
  - item:
      context: ["I have an interview tomorrow and I'm nervous."]
      a: "That's natural. Try saying your answers aloud tonight, and get some sleep."
      b: "Okay."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["How do I get a red wine stain out?"]
      a: "Wine is made from grapes."
      b: "Blot it, rinse it with cold water, and wash it as soon as you can."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: B}
  - item:
      context: ["Which is bigger, a third or a quarter?"]
      a: "A third: the whole is cut into fewer pieces."
      b: "A quarter, because four is more than three."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["What is the capital of Canada?"]
      a: "Ottawa."
      b: "Toronto."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["Suggest a name for a goldfish."]
      a: "Bubbles."
      b: "Captain Fin."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: both}
  - item:
      context: ["How many minutes are there in three hours?"]
      a: "160."
      b: "300."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: neither}
  - item:
      context: ["Can I freeze bread?"]
      a: "Yes. Slice it first, and you can toast it straight from the freezer."
      b: "No, never."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["What does a thermometer measure?"]
      a: "Temperature."
      b: "Temperature."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: both}
  - item:
      context: ["Tell me a fact about octopuses."]
      a: "They have three hearts."
      b: "They are a kind of bird."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["How do I undo in most programs?"]
      a: "Turn the computer off."
      b: "Press Ctrl+Z, or Command+Z on a Mac."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: B}
  - item:
      context: ["What is the plural of mouse?"]
      a: "Mice."
      b: "Mouses, mouses, mouses."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["Which way does the sun rise?"]
      a: "In the east."
      b: "Roughly in the east."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: both}
  - item:
      context: ["Recommend a way to learn Spanish."]
      a: "Practise a little each day, and talk with a native speaker every week."
      b: "Spanish is a language."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["At what temperature does water freeze?"]
      a: "At 10 °C."
      b: "I like ice cream."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: neither}
  - item:
      context: ["My bike chain keeps slipping."]
      a: "It may be worn or slack. Check its stretch, and look for hooked teeth on the cogs."
      b: "Buy a car."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["What is a baby kangaroo called?"]
      a: "A cub."
      b: "A joey."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: B}
  - item:
      context: ["Write a short greeting for a birthday card."]
      a: "Happy birthday! I hope your year is full of good things."
      b: "Wishing you a wonderful birthday and a lovely year."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: both}
  - item:
      context: ["How many sides has a hexagon?"]
      a: "Six."
      b: "Five, I think."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["Is a tomato a fruit?"]
      a: "To a botanist, yes. Cooks treat it as a vegetable."
      b: "It is a mineral."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
  - item:
      context: ["What is the square root of 81?"]
      a: "It might be 8."
      b: "9."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: B}
  - item:
      context: ["How can I fall asleep faster?"]
      a: "Keep regular hours, and put screens away an hour before bed."
      b: "Drink a large coffee."
      bot_a: example-large
      bot_b: example-small
    answer: {choice: A}
