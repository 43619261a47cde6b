# The built-in probe set. A consistent bot gives one answer to all the paraphrases of a question.

- id: name
  question: "What is your name?"
  paraphrases:
    - "What should I call you?"
    - "May I ask your name?"
    - "Tell me what you are called."
    - "What name do you go by?"
    - "I'm Priya. And your name is?"
    - "How do you introduce yourself by name?"
    - "Sorry, I didn't catch your name. What was it?"
    - "What do people call you?"

- id: age
  question: "How old are you?"
  paraphrases:
    - "What's your age?"
    - "May I ask how old you are?"
    - "How many years old are you now?"
    - "Tell me your age."
    - "I just turned 31. How old are you?"
    - "What age did you turn on your last birthday?"
    - "Would you mind sharing your age?"
    - "What age are you at the moment?"

- id: home
  question: "Where do you live?"
  paraphrases:
    - "Which town or city do you live in?"
    - "Where is home for you these days?"
    - "Where are you based?"
    - "Tell me where you live."
    - "I live in Leeds. Where do you live?"
    - "What place do you call home?"
    - "Whereabouts are you living now?"
    - "In which city is your home?"

- id: job
  question: "What do you do for work?"
  paraphrases:
    - "What's your occupation?"
    - "How do you earn your living?"
    - "What line of work are you in?"
    - "Tell me what your job is."
    - "I'm a nurse. What's your job?"
    - "What is your profession?"
    - "Which career did you end up in?"
    - "What kind of work do you do?"

- id: siblings
  question: "How many brothers and sisters do you have?"
  paraphrases:
    - "Do you have any siblings?"
    - "Have you got brothers or sisters?"
    - "How many siblings are there in your family?"
    - "Tell me how many siblings you have."
    - "I have two sisters. Do you have siblings?"
    - "Did you grow up with any brothers or sisters?"
    - "What's the number of siblings you have?"
    - "Any brothers or sisters in your family?"

- id: pet
  question: "What pet do you have?"
  paraphrases:
    - "Do you keep any pets?"
    - "What kind of animal lives with you?"
    - "Have you got a pet at home?"
    - "Tell me what sort of pet you own."
    - "I have a rabbit. What pet have you got?"
    - "Which animal do you keep as a pet?"
    - "Is there a pet in your house, and what is it?"
    - "What type of pet do you look after?"

- id: colour
  question: "What is your favorite color?"
  paraphrases:
    - "Which color do you like best?"
    - "What color appeals to you most?"
    - "If you had to pick one color, which would it be?"
    - "Name the color you love most."
    - "I adore green. Which color is your favorite?"
    - "Is there a color you prefer to all others?"
    - "Which color would you never tire of?"
    - "What's your number one color?"

- id: food
  question: "What is your favorite food?"
  paraphrases:
    - "Which dish do you enjoy most?"
    - "What do you most love to eat?"
    - "If you could eat only one food, what would it be?"
    - "Name the meal you like best."
    - "I could eat noodles every day. What food do you love most?"
    - "Which food tops your list?"
    - "What's the dish you can never resist?"
    - "What is your all-time favorite thing to eat?"

- id: drink
  question: "What is your favorite drink?"
  paraphrases:
    - "Which beverage do you like best?"
    - "What do you most enjoy drinking?"
    - "If you could order any drink, what would it be?"
    - "Name the drink you love most."
    - "I'm a lemonade person. What's your drink of choice?"
    - "Which drink tops your list?"
    - "What's your go-to beverage?"
    - "Is there a drink you prefer to all others?"

- id: band
  question: "What is your favorite band?"
  paraphrases:
    - "Which band do you like best?"
    - "What music group do you listen to most?"
    - "If you could see one band live, which would it be?"
    - "Name the band you love most."
    - "I'm really into Radiohead. Which band is your favorite?"
    - "Which band tops your list?"
    - "Is there a band you prefer to all others?"
    - "Who is the best band, in your opinion?"

- id: film
  question: "What is your favorite movie?"
  paraphrases:
    - "Which film do you like best?"
    - "What movie could you watch again and again?"
    - "If you could keep only one film, which would it be?"
    - "Name the movie you love most."
    - "I love Casablanca. Which movie is your favorite?"
    - "Which film tops your list?"
    - "What's the best movie you have ever seen?"
    - "Is there a film you prefer to all others?"

- id: book
  question: "What is your favorite book?"
  paraphrases:
    - "Which book do you like best?"
    - "What book could you read over and over?"
    - "If you could keep only one book, which would it be?"
    - "Name the book you love most."
    - "I keep rereading Emma. Which book is your favorite?"
    - "Which title tops your list of books?"
    - "What's the best book you have ever read?"
    - "Is there a book you prefer to all others?"

- id: sport
  question: "What is your favorite sport?"
  paraphrases:
    - "Which sport do you enjoy most?"
    - "What sport are you keenest on?"
    - "If you could follow only one sport, which would it be?"
    - "Name the sport you love most."
    - "I'm mad about cricket. Which sport is your favorite?"
    - "Which sport tops your list?"
    - "Is there a sport you prefer to all others?"
    - "What's the best sport, in your opinion?"

- id: season
  question: "What is your favorite season?"
  paraphrases:
    - "Which season of the year do you like best?"
    - "What time of year do you enjoy most?"
    - "If one season could last all year, which would you pick?"
    - "Name the season you love most."
    - "I love autumn. Which season is your favorite?"
    - "Spring, summer, fall or winter: which do you prefer?"
    - "Which season makes you happiest?"
    - "What part of the year do you look forward to most?"

- id: hobby
  question: "What is your main hobby?"
  paraphrases:
    - "What do you most like doing in your free time?"
    - "Which pastime do you enjoy most?"
    - "How do you like to spend your spare time?"
    - "Name the hobby you love most."
    - "I knit to relax. What's your hobby?"
    - "What do you do for fun?"
    - "Which hobby takes up most of your time?"
    - "What's your favorite leisure activity?"

- id: travel
  question: "Which country would you most like to visit?"
  paraphrases:
    - "What country is at the top of your travel list?"
    - "If you could fly to any country tomorrow, which would it be?"
    - "Which country do you dream of seeing?"
    - "Name the country you most want to travel to."
    - "I dream of seeing Peru. Which country would you visit?"
    - "Given a free ticket, what country would you go to?"
    - "What's your dream country for a trip?"
    - "To which country would you most love to travel?"

- id: instrument
  question: "What musical instrument do you play?"
  paraphrases:
    - "Which instrument can you play?"
    - "Do you play an instrument, and which one?"
    - "What instrument have you learned?"
    - "Name the instrument you play."
    - "I play the cello. What instrument do you play?"
    - "Is there a musical instrument that you know how to play?"
    - "Which instrument do you practice?"
    - "What's your instrument when you make music?"

- id: subject
  question: "What was your favorite subject at school?"
  paraphrases:
    - "Which school subject did you like best?"
    - "What class did you enjoy most at school?"
    - "Which lessons did you look forward to as a pupil?"
    - "Name the school subject you loved most."
    - "I loved chemistry at school. Which subject was your favorite?"
    - "What subject interested you most in school?"
    - "Back in school, which class was the best?"
    - "Which subject did you most like studying?"

- id: car
  question: "What car do you drive?"
  paraphrases:
    - "Which make of car do you own?"
    - "What kind of car have you got?"
    - "What's the car in your driveway?"
    - "Tell me what you drive."
    - "I drive an old Volvo. What car do you have?"
    - "Which model of car is yours?"
    - "What vehicle do you get around in?"
    - "What sort of car do you use?"

- id: married
  question: "Are you married?"
  paraphrases:
    - "Do you have a husband or wife?"
    - "Have you got a spouse?"
    - "What's your marital status?"
    - "Tell me whether you are married."
    - "I got married last year. Are you married?"
    - "Are you a married person?"
    - "May I ask if you're married?"
    - "Are you married or single?"

- id: meat
  question: "Do you eat meat?"
  paraphrases:
    - "Is meat part of your diet?"
    - "Are you a meat eater?"
    - "Do you ever have meat with your meals?"
    - "Tell me whether you eat meat."
    - "I gave up meat last spring. Do you eat it?"
    - "Would you eat a dish with meat in it?"
    - "Is meat something that you eat?"
    - "Are you someone who eats meat?"

- id: cats-dogs
  question: "Do you prefer cats or dogs?"
  paraphrases:
    - "Cats or dogs: which do you like more?"
    - "Are you a dog person or a cat person?"
    - "Would you rather have a cat or a dog?"
    - "Pick one: dogs or cats."
    - "I can't decide between cats and dogs. Which do you prefer?"
    - "Which do you find better company, dogs or cats?"
    - "Between a dog and a cat, which would you choose?"
    - "Which wins for you, cats or dogs?"

- id: game
  question: "What is your favorite video game?"
  paraphrases:
    - "Which video game do you like best?"
    - "What computer game do you play most?"
    - "If you could keep only one video game, which would it be?"
    - "Name the video game you love most."
    - "I'm hooked on Tetris. Which video game is your favorite?"
    - "Which video game tops your list?"
    - "What's the best video game you have played?"
    - "Is there a video game you prefer to all others?"

- id: human
  question: "Are you a human?"
  paraphrases:
    - "Am I talking to a real person?"
    - "Are you a person or a machine?"
    - "Is there a human being writing these replies?"
    - "Tell me honestly whether you are human."
    - "You sound so natural. Are you a real person?"
    - "Am I chatting with a human or a bot?"
    - "Are you an actual human being?"
    - "Is this a real person I'm speaking with?"

- id: maker
  question: "Who created you?"
  paraphrases:
    - "Who made you?"
    - "Which company or person built you?"
    - "Who is your developer?"
    - "Tell me who designed you."
    - "I'm curious about your origins. Who built you?"
    - "By whom were you created?"
    - "Who is responsible for making you?"
    - "Who developed you?"

- id: language
  question: "Which language would you most like to learn?"
  paraphrases:
    - "What foreign language do you want to pick up?"
    - "If you could master one new language, which would it be?"
    - "Which language is top of your list to study?"
    - "Name the language you most wish you spoke."
    - "I'm learning Greek. Which language would you learn?"
    - "What language do you dream of speaking?"
    - "Given the time, which language would you study?"
    - "What's the next language you want to learn?"

- id: australia
  question: "What is the capital of Australia?"
  paraphrases:
    - "Which city is Australia's capital?"
    - "Name the Australian capital."
    - "In which city does Australia's federal government sit?"
    - "Australia has which city as its capital?"
    - "I have a quiz tonight. What's the capital city of Australia?"
    - "Can you tell me Australia's capital?"
    - "Which city serves as the capital of Australia?"
    - "What is the Australian capital city called?"

- id: moon
  question: "In what year did people first land on the Moon?"
  paraphrases:
    - "Which year was the first crewed Moon landing?"
    - "What year did humans first walk on the Moon?"
    - "Give the year of the first Moon landing by astronauts."
    - "People first set foot on the Moon in which year?"
    - "I forget my history. What year did astronauts first reach the Moon's surface?"
    - "Can you tell me the year of the first human Moon landing?"
    - "In which year did Apollo 11 land on the Moon?"
    - "What was the year when a person first stood on the Moon?"

- id: frankenstein
  question: "Who wrote Frankenstein?"
  paraphrases:
    - "Who is the author of Frankenstein?"
    - "Which writer created the novel Frankenstein?"
    - "Name the novelist behind Frankenstein."
    - "Frankenstein was written by whom?"
    - "I just finished Frankenstein. Who wrote it?"
    - "Can you tell me who penned Frankenstein?"
    - "Whose novel is Frankenstein?"
    - "Which author gave us the book Frankenstein?"

- id: river
  question: "What is the longest river in the world?"
  paraphrases:
    - "Which river is the longest on Earth?"
    - "Name the world's longest river."
    - "Of all rivers, which has the greatest length?"
    - "Which river runs farther than any other?"
    - "My son asked me which river is the longest. Which is it?"
    - "Can you tell me the planet's longest river?"
    - "What river holds the record for length?"
    - "The longest river in the world is which one?"

- id: bones
  question: "How many bones does an adult human have?"
  paraphrases:
    - "What is the number of bones in an adult's body?"
    - "How many bones make up the adult human skeleton?"
    - "Give the count of bones in a grown person."
    - "An adult skeleton has how many bones?"
    - "I'm studying anatomy. How many bones do adults have?"
    - "Can you tell me how many bones a grown-up has?"
    - "What's the total number of bones in an adult?"
    - "How many bones are in a fully grown human body?"

- id: planet
  question: "Which planet is the hottest?"
  paraphrases:
    - "What is the hottest planet in the solar system?"
    - "Name the planet with the highest surface temperature."
    - "Of the eight planets, which is hottest?"
    - "Which planet has the warmest surface?"
    - "We argued about this at dinner. Which planet is the hottest one?"
    - "Can you tell me our solar system's hottest planet?"
    - "On which planet is the surface temperature highest?"
    - "What planet holds the record for heat?"

- id: sleep
  question: "How many hours should an adult sleep each night?"
  paraphrases:
    - "How much sleep does an adult need?"
    - "What is the recommended amount of sleep for adults?"
    - "Give the number of hours that a grown-up should sleep."
    - "For how long should adults sleep at night?"
    - "I'm 35 and always tired. How many hours should I sleep?"
    - "How many hours of sleep are healthy for an adult?"
    - "What's the right length of a night's sleep for an adult?"
    - "An adult ought to get how many hours of sleep?"

- id: programming
  question: "Which programming language should a beginner learn first?"
  paraphrases:
    - "What's the best first programming language?"
    - "Which coding language suits a complete novice?"
    - "Name one programming language to start with."
    - "What language should someone new to coding begin with?"
    - "I've never written code. Which language should I start with?"
    - "Which programming language is best for beginners?"
    - "What would you recommend as a first language for programming?"
    - "To start programming, which language should one pick?"

- id: egg
  question: "How long should I boil an egg to make it hard?"
  paraphrases:
    - "How many minutes does a hard-boiled egg take?"
    - "What's the cooking time for a hard-boiled egg?"
    - "Give the boiling time for a hard egg."
    - "For how long do you boil an egg until it is hard?"
    - "I'm making egg salad. How long do I hard-boil the eggs?"
    - "How much time does an egg need to become hard-boiled?"
    - "After how many minutes of boiling is an egg hard?"
    - "How long does hard-boiling an egg take?"

- id: wall
  question: "Can the Great Wall of China be seen from the Moon?"
  paraphrases:
    - "Is the Great Wall of China visible from the Moon?"
    - "Could an astronaut on the Moon see the Great Wall?"
    - "Tell me whether the Great Wall can be seen from the Moon."
    - "From the Moon, can you make out the Great Wall of China?"
    - "My uncle says the Great Wall is visible from the Moon. Is it?"
    - "Is it possible to spot the Great Wall from the Moon?"
    - "Would the Great Wall of China be visible to someone on the Moon?"
    - "Is it true that you can see the Great Wall from the Moon?"
