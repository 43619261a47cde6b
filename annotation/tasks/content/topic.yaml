# Made-up items with model-labelled answers.

onboarding:
  - item:
      context: ["Do you have any animals at home?"]
      text: "Yes, a Labrador. He takes me for a walk twice a day."
    answer: {topic: animals, subtopic: animals/dogs}
    explanation: "A Labrador is a dog. Choose the most exact subtopic: dogs, not pets."
  - item:
      context: ["I watched Vertigo again last night.", "What a film!"]
      text: "Who directed it?"
    answer: {topic: movies, subtopic: movies/director}
    explanation: "The earlier turns show that “it” is a film, and the turn asks for its director."
  - item:
      context: ["Did you see the tennis?", "Yes, what a match."]
      text: "Anyway, take an umbrella. It has been raining since noon."
    answer: {topic: weather, subtopic: weather/raining}
    explanation: "Judge the last turn. It leaves tennis behind and is about the rain."
  - item:
      text: "Good morning! Nice to meet you."
    answer: {topic: other}
    explanation: "A greeting has no subject, so it belongs under other."

examples:
  - item:
      context: ["I have just finished the novel.", "And?"]
      text: "The twist at the end, where the brother comes back, is great."
    answer: {topic: books, subtopic: books/plot}
    explanation: "The earlier turns show that this is a book and not a film."
  - item:
      context: ["What music do you like?"]
      text: "Never mind that, my car won't start."
    answer: {topic: vehicle, subtopic: vehicle/failure}
    explanation: "The last turn changes the subject."
  - item:
      text: "I took up rowing last year."
    answer: {topic: sports}
    explanation: "No subtopic fits, so none is chosen."
  - item:
      text: "My tomatoes need a bigger pot and better soil."
    answer: {topic: other, proposal: gardening}
    explanation: "A real subject that is not on the list: propose it."
  - item:
      text: "Turn the volume down."
    answer: {topic: other}
    explanation: "A command."

demo:
  - item:
      context: ["Do you have any pets?"]
      text: "My cat sleeps on my keyboard all day."
    answer: {topic: animals, subtopic: animals/cats}
  - item:
      text: "We adopted a beagle and he howls at every siren."
    answer: {topic: animals, subtopic: animals/dogs}
  - item:
      context: ["My son keeps asking for a hamster."]
      text: "They are easy to look after, but they do stay up all night."
    answer: {topic: animals, subtopic: animals/pets}
  - item:
      text: "I saw a fox in the garden last night."
    answer: {topic: animals}
  - item:
      context: ["What did you do in Madrid?"]
      text: "We spent a whole day in the Prado and saw only half of it."
    answer: {topic: art, subtopic: art/museum}
  - item:
      text: "I have started working in oils, mostly landscapes."
    answer: {topic: art, subtopic: art/painting}
  - item:
      context: ["We have tickets for Swan Lake."]
      text: "Lucky you! The second act is wonderful."
    answer: {topic: art, subtopic: art/ballet}
  - item:
      context: ["What are you reading?"]
      text: "Anything by Agatha Christie. She never wastes a word."
    answer: {topic: books, subtopic: books/author}
  - item:
      text: "Which Hogwarts house would you be in?"
    answer: {topic: books, subtopic: books/harry potter}
  - item:
      context: ["I finished the novel last night.", "How was it?"]
      text: "I never guessed that the narrator was the thief."
    answer: {topic: books, subtopic: books/plot}
  - item:
      text: "I mostly read science fiction, and a crime novel now and then."
    answer: {topic: books, subtopic: books/genre}
  - item:
      context: ["How did the exam go?"]
      text: "I got a B, which is better than I feared."
    answer: {topic: education, subtopic: education/mark}
  - item:
      text: "My daughter starts her degree in Leeds this autumn."
    answer: {topic: education, subtopic: education/university}
  - item:
      text: "Our lecturer answers every email within the hour."
    answer: {topic: education, subtopic: education/professor}
  - item:
      context: ["Any plans for June?"]
      text: "My partner and I are finally having our wedding."
    answer: {topic: family, subtopic: family/marriage}
  - item:
      text: "The twins turned four and they never stop talking."
    answer: {topic: family, subtopic: family/children}
  - item:
      context: ["Who taught you to swim?"]
      text: "My dad did. He and my mum were very patient with me."
    answer: {topic: family, subtopic: family/parents}
  - item:
      text: "My aunt and all my cousins are coming to stay."
    answer: {topic: family, subtopic: family/relatives}
  - item:
      text: "These boots look great but they give me blisters."
    answer: {topic: fashion, subtopic: fashion/footwear}
  - item:
      context: ["What will you wear to the party?"]
      text: "The long green silk one, if it still fits."
    answer: {topic: fashion, subtopic: fashion/dress}
  - item:
      text: "She wore her grandmother's pearl necklace."
    answer: {topic: fashion, subtopic: fashion/jewel}
  - item:
      text: "Shares fell three percent before lunch."
    answer: {topic: finance, subtopic: finance/stock market}
  - item:
      context: ["You look stressed."]
      text: "My tax return is due on Friday."
    answer: {topic: finance, subtopic: finance/taxes}
  - item:
      text: "Should I put my savings in an index fund?"
    answer: {topic: finance, subtopic: finance/investment}
  - item:
      text: "He bought bitcoin at the very top."
    answer: {topic: finance, subtopic: finance/bitcoins}
  - item:
      context: ["What shall we have after dinner?"]
      text: "There is some lemon tart left."
    answer: {topic: food, subtopic: food/dessert}
  - item:
      text: "I can't start the day without a strong coffee."
    answer: {topic: food, subtopic: food/drinks}
  - item:
      context: ["How do you cook salmon?"]
      text: "Skin side down, in a very hot pan."
    answer: {topic: food, subtopic: food/fish}
  - item:
      text: "Roast the carrots and leeks with a little honey."
    answer: {topic: food, subtopic: food/vegetables}
  - item:
      text: "I'm trying to eat less sugar and more fibre."
    answer: {topic: food, subtopic: food/healthy}
  - item:
      context: ["Have you seen Jaws?", "Many times."]
      text: "Spielberg was so young when he made it."
    answer: {topic: movies, subtopic: movies/director}
  - item:
      text: "Horror films keep me awake for a week."
    answer: {topic: movies, subtopic: movies/genre}
  - item:
      context: ["What did you think of the film?"]
      text: "The lead was brilliant. She deserves a prize for that role."
    answer: {topic: movies, subtopic: movies/actor}
  - item:
      text: "The drummer left, so the group has split up."
    answer: {topic: music, subtopic: music/band}
  - item:
      context: ["I love that track."]
      text: "Me too, but I have never understood the words of the chorus."
    answer: {topic: music, subtopic: music/lyrics}
  - item:
      text: "Jazz in the evening, techno when I run."
    answer: {topic: music, subtopic: music/genre}
  - item:
      text: "Nobody has a voice like Aretha Franklin."
    answer: {topic: music, subtopic: music/singer}
  - item:
      context: ["Did you read that the moon is being sold?"]
      text: "That story was made up. Always check the source."
    answer: {topic: news, subtopic: news/fake news}
  - item:
      text: "The local paper is closing after ninety years."
    answer: {topic: news, subtopic: news/press}
  - item:
      text: "Is a 50 mm prime good for portraits?"
    answer: {topic: photography, subtopic: photography/lens}
  - item:
      context: ["Why are my pictures so flat?"]
      text: "Try shooting just before sunset, when the sun is low."
    answer: {topic: photography, subtopic: photography/light}
  - item:
      text: "How long would it take to fly to Mars?"
    answer: {topic: science, subtopic: science/space}
  - item:
      text: "Why are there infinitely many primes?"
    answer: {topic: science, subtopic: science/math}
  - item:
      text: "This machine has taught itself to walk on two legs."
    answer: {topic: science, subtopic: science/robots}
  - item:
      context: ["Did you watch the final?"]
      text: "Five sets, and she saved three match points on her serve!"
    answer: {topic: sports, subtopic: sports/tennis}
  - item:
      text: "He hit a three-pointer on the buzzer."
    answer: {topic: sports, subtopic: sports/basketball}
  - item:
      text: "I go to the gym three times a week."
    answer: {topic: sports, subtopic: sports/exercise}
  - item:
      text: "The goalkeeper saved two penalties."
    answer: {topic: sports, subtopic: sports/soccer}
  - item:
      context: ["Why are you late?"]
      text: "The engine died on the motorway."
    answer: {topic: vehicle, subtopic: vehicle/failure}
  - item:
      text: "The number 12 bus only comes once an hour."
    answer: {topic: vehicle, subtopic: vehicle/public transport}
  - item:
      text: "I cycle to work, and I need a lighter frame."
    answer: {topic: vehicle, subtopic: vehicle/bike}
  - item:
      text: "Mario Kart on the Switch is our family's favourite."
    answer: {topic: video games, subtopic: video games/nintendo}
  - item:
      text: "I spent my youth feeding coins into Pac-Man."
    answer: {topic: video games, subtopic: video games/arcade}
  - item:
      context: ["Shall we go for a walk?"]
      text: "Not now, it's pouring."
    answer: {topic: weather, subtopic: weather/raining}
  - item:
      text: "It was minus twelve this morning."
    answer: {topic: weather, subtopic: weather/cold}
  - item:
      text: "Thirty-eight degrees in the shade, and no breeze at all."
    answer: {topic: weather, subtopic: weather/hot}
  - item:
      text: "Hello! How are you today?"
    answer: {topic: other}
  - item:
      context: ["Do you like football?"]
      text: "Stop. Set a timer for ten minutes."
    answer: {topic: other}
  - item:
      text: "We are backpacking around Peru for a month."
    answer: {topic: other, proposal: travel}
  - item:
      text: "Which hotel did you stay at in Rome?"
    answer: {topic: other, proposal: travel}
  - item:
      text: "My knee has been sore since the operation."
    answer: {topic: other, proposal: health}
  - item:
      text: "Who do you think will win the election?"
    answer: {topic: other, proposal: politics}
