# Model-labelled. The same model wrote the classifier's phrases, so expect lower figures elsewhere.

# TriviaQA development questions by number. Of 330 drawn at random, those with one plain topic.
trivia:
  animals: 220 4297 5045 3804 2943 6706 6181 1198 5324 7224 4890 5849 5639 494 4717 5457
  art: 4875 6415 4474 7658 8623 8043 6703 7657 7582 161
  books: 5402 32 5231 8719 4038 905 7627 6300 8567 6041 529 4453 4857 5467 6141 7560
  education: 6221 5628 8309 6473 7711 383 7070 1215 6727 526 5879 1735 6118 6305 4360 6106 4493 8222 6827 7078
  fashion: 6986 2871
  food: 8306 2441 4629 1960 1502 4021 7994 1036 8800 491 5540 7492
  movies: 4384 5936 5315 8254 653 6995 1778 6021 6098 4207 1760 1508 7972 6058 1616 7846 92 4413 8394 582 5586 8354 5583 1071 7669 5479
  music: 1327 8412 346 1954 2916 5813 3493 7933 4393 5165 7537 1643 3980 2381 4476 26 8435 8034 5790 7896 4734 5494 1460 7489 4691 7919 5470 7488
  science: 8178 3196 3064 6150 3600 3238 183 8613 2233 4776 5376 4497 8640 3109 8745 7612 7932 2673 4187 8245
  sports: 825 4863 7726 3040 3767 6441 4324 501 3282 315 7922 7963 3322 889 989 6464 1182 6676 861 7892 6329 2399 3187 2089 4696 80 2061
  vehicle: 8073 8455 4051 2408 6839
  other: 1791 5531 7775 1688 2590 7721 2902 7987 5839 3849 5153 5177 3265 2869 6440 4152 7249 1427 5696 5865 1194 3509 1683 1007 2946 1432 4678 2422 1783 4129 6494 4975 4590 2652 710 5506 413 6214 774 6965 7638 520 7648 352 5383 2712 7950 4933

# Short commands and small talk, model-written.
commands:
  animals: [what sound does a giraffe make, how often should i feed a beagle, tell me a fact about octopuses, can cats drink milk, how long do tortoises live, find a dog groomer]
  books: [read me the next chapter, recommend a good thriller to read, who wrote the hobbit, open my kindle library, is the new grisham out in paperback, suggest a novel for my book club]
  finance: [how much is in my account, pay my electric bill, what's tesla trading at, i lost my visa card, raise my credit limit, how many yen is fifty pounds, what's my routing number, roll over my 401k, show my recent transactions, why was my card declined, order more checks, how is the dow doing]
  food: [how do i make pancakes, order a large pepperoni, what goes with roast lamb, is week old rice safe to eat, any good thai places around here, how long to boil an egg, what can i use instead of buttermilk, how much sugar is in a banana, suggest something for supper, does the deli deliver]
  movies: [show me comedies with adam sandler, when does dune start tonight, put on stranger things, who was in pulp fiction, find something to watch, what's the rating of oppenheimer]
  music: [play coldplay, who sings this, put on something upbeat, add this to my workout mix, next song please, i want to hear thriller by michael jackson, tune in to a country station, repeat this track, what album is this from, play my favourites]
  news: [what's happening in the world, any updates on the election, give me my morning briefing, latest on brexit, what did trump say today, top stories from fox, anything new in the middle east, local headlines please]
  science: [how far away is mars, what's 15 percent of 80, what is the boiling point of nitrogen, explain how magnets work, what is seven times twelve, how big is an atom]
  sports: [did the knicks win, when do the bears play next, show me the league table, start a 20 minute workout, who is leading the tour de france, how did barcelona do]
  vehicle: [how bad is the commute, get me a cab to the airport, when's the last train to leeds, what oil does my honda take, schedule a tire rotation, what's my mpg, how do i jump a dead battery, has flight 212 landed, where can i fill up, when is my car due for a service]
  video games: [launch minecraft, when does gta 6 come out, tips for beating ganon, turn on the playstation, best loadout in warzone, how do i catch mewtwo]
  weather: [is it chilly out, how windy will it be on sunday, should i bring a raincoat, weather in paris, what's the high tomorrow, any chance of snow, is there a frost tonight, how humid is it]
  other: [wake me at six, dim the bedroom lamp, put batteries on the list, what have i got on thursday, email my landlord about the lease, louder please, hey there, thank you so much, who's your boss, never mind, how's it going, what day is the 14th, snooze, remind me to water the plants, cross off vacuuming, make it warmer in here, read my texts, spell necessary, say something funny, are you human, good night, close the garage, cancel my 3 pm, how many ounces in a pound, yes that's right, nope, speak faster, translate dog into german, what time zone is denver in, set a five minute countdown, has my parcel shipped, request time off for june, start the dishwasher, i need to iron and mop today, where are you from, call dave, i'm bored, do you like me, what's the capital of peru, change your voice]

# Turns that change the subject, or keep it without naming it, model-written.
dialogues:
- ["weather", "Seen any good films?", "I loved Inception.", "Nolan is a genius, isn't he?", "He is, I have seen it four times.", "will it rain tomorrow"]
- ["other", "Who is your favourite band?", "Radiohead for sure.", "OK Computer is a classic.", "I saw them live once.", "set an alarm for half past six"]
- ["food", "Did you watch the match?", "Yes and what a goal.", "The keeper had no chance.", "We might win the league.", "Anyway, I'm starving. Know a good recipe for curry?"]
- ["animals", "What are you reading?", "A novel by Ishiguro.", "Is it good?", "Slow but beautiful.", "Let's talk about dogs instead. I have two spaniels."]
- ["sports", "What music do you like?", "Mostly soul.", "Aretha is the queen.", "I have all her records.", "Enough about music, who won the NBA finals?"]
- ["finance", "It is so hot today.", "Thirty five degrees they said.", "No rain until next week.", "I hate summer.", "How much is left in my savings account?"]
- ["other", "What shall we cook?", "Maybe risotto.", "With mushrooms?", "And plenty of parmesan.", "turn off the kitchen lights"]
- ["music", "My car is making a noise.", "Is it the brakes?", "I think it's the exhaust.", "Take it to the garage.", "Play some Bob Dylan songs"]
- ["video games", "How is your mother?", "Much better thanks.", "And your sister?", "She just had a baby.", "Have you played the new Zelda?"]
- ["science", "I bought new boots.", "Leather ones?", "Suede with a low heel.", "They sound lovely.", "How many moons does Jupiter have?"]
- ["movies", "Do you follow baseball?", "A little.", "The Mets are awful.", "They need pitching.", "Can we change the subject? I want a movie recommendation."]
- ["books", "I am failing chemistry.", "Talk to your teacher.", "The exam is on Monday.", "Then start revising.", "Who wrote the novel Jane Eyre?"]
- ["movies", "Seen any good films?", "I loved Inception.", "Nolan is a genius, isn't he?", "Yeah, totally."]
- ["food", "What shall we cook?", "Maybe risotto.", "With mushrooms?", "Sure, why not."]
- ["animals", "I have two spaniels.", "How old are they?", "Three and five.", "What are their names?"]
- ["vehicle", "My car is making a noise.", "Is it the brakes?", "I think it's the exhaust.", "How much will that be?"]
- ["weather", "It is so hot today.", "Thirty five degrees they said.", "And tomorrow?"]
- ["other", "Hi!", "Hello there.", "How have you been?", "Fine thanks and you?", "Can't complain."]
- ["other", "Remind me to call Sam.", "When?", "At four.", "Done.", "Thanks a lot."]
- ["family", "How is your mother?", "Much better thanks.", "And your sister?", "She is fine too."]

# A user's own taxonomy, given as bare names, with messages for it, model-written.
support:
  billing: [I was charged twice this month, can I get a copy of my invoice, why did my subscription price go up, my payment didn't go through, update the card you have on file, there's a fee I don't recognise, do you take paypal, when is my next bill]
  shipping: [my order hasn't arrived, do you deliver to Canada, the tracking number doesn't work, can I get next day delivery, the courier left it at the wrong house, how long does postage take, where is my package, change my delivery address]
  returns: [I'd like to send these back, can I exchange it for a medium, how do I get a refund for a broken mug, print a return label, it's not what I ordered and I want my money back, what's your returns window]
  account: [I can't log in, reset my password, how do I delete my profile, change the email on my account, my account is locked, turn on two factor authentication]
  technical problems: [the app crashes when I open it, your website shows error 500, the page won't load, the checkout button does nothing, it freezes after the update, videos keep buffering]
  other: [hello, thanks bye, who won the cup final, I love the Beatles, will it snow today, what's the capital of Kenya, my cat is asleep, tell me a joke, are you a robot, set an alarm for 5, how do I make soup, ok great]
