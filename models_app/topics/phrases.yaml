# What people say about each node of the default taxonomy, by id: chat, posts, quiz questions and
# commands. Model-written for Sayso. Keys under other/ are the themes that `other` stands for.

animals:
- Which mammal has the longest pregnancy?
- What is a group of crows called?
- Which bird of prey dives fastest?
- What is the name for a baby kangaroo?
- How many legs does a lobster have?
- What kind of creature is a gecko, a reptile or an amphibian?
- Which species of shark or whale is the largest?
- What do pandas and koalas eat in the wild?
- Which insect lives in colonies with a queen?
- We saw lions, giraffes and elephants at the zoo
- There was a fox in our garden last night
- She keeps horses, sheep and chickens on the farm
- What's your favourite animal?
- Is that snake venomous?
- How long do elephants live, and what noise do they make?
animals/cats:
- My cat purrs and sleeps on my lap all day
- The kitten keeps scratching the sofa
- Which breed of cat has no tail, Siamese, Persian or Manx?
animals/dogs:
- I took my dog for a walk and he barked at everyone
- We are training our labrador puppy
- Which breed of dog was bred to herd sheep?
animals/pets:
- Do you have any pets?
- I took my rabbit to the vet
- We adopted a hamster, a parrot and a goldfish from the shelter

art:
- I have been drawing in my sketchbook all week
- Commissions are open, here is my latest illustration and fan art
- Support independent artists and their artwork
- Who carved this famous marble sculpture?
- Which architect designed the cathedral?
- Which art movement came first, Impressionism, Cubism or Surrealism?
- I am learning pottery, printmaking and other crafts
- Still working on the line art and shading of this piece
- My drawing style and character designs, doodles and digital art
- A beautiful piece of art, culture and creativity
art/ballet:
- The ballerina danced Swan Lake on pointe
- Who choreographed the ballet The Nutcracker?
art/cinema:
- Cinema as an art form, avant-garde and arthouse
- An experimental video installation at the cinematheque
art/museum:
- We spent the afternoon at a museum exhibition
- Which gallery houses the collection, the Louvre or the Tate?
art/painting:
- Who painted The Starry Night?
- Which Dutch or Italian painter is known for his self-portraits and frescoes?
- I paint landscapes in oil and watercolour on canvas
- Picasso, Monet, Rembrandt and Van Gogh
art/theater:
- We have tickets for a play at the theatre
- Which stage musical ran longest on Broadway and in the West End?
- The cast is rehearsing for opening night

books:
- What are you reading at the moment?
- I could not put that book down, I read the last chapter at 3am
- I borrowed three novels from the library
- Who wrote the poem that begins with this line?
- In which Shakespeare play does this character appear?
- Which novel won the Booker or Pulitzer Prize for fiction?
- Resume my audiobook
- I am writing the first draft of my novel
- Which fictional detective appears in Agatha Christie's stories?
- Reading is my escape, I just finished the series and need book recommendations
- Which comic strip or children's story features this character?
books/author:
- Who is the author of the novel?
- My favourite writers are Jane Austen, Stephen King and Tolkien
- Under what pen name did the novelist publish?
books/genre:
- What kind of books do you like, fantasy, mystery or romance?
- I mostly read non-fiction and biographies
books/harry potter:
- I love Harry Potter, Hermione and Ron
- Which Hogwarts house are you in, Gryffindor or Slytherin?
- Snape, Dumbledore and Voldemort are J. K. Rowling's best characters
- Goblet of Fire or Prisoner of Azkaban, which Harry Potter is your favourite?
- I would play Quidditch and cast spells with a wand in the wizarding world
- Hagrid, Neville, Luna, Draco Malfoy and the Weasley twins
- Horcruxes, Dementors, Patronuses, Muggles and the Deathly Hallows
- Have you read all seven Harry Potter books?
- Who was the best Defence Against the Dark Arts teacher at Hogwarts?
- Sirius Black and Lupin in the Order of the Phoenix
books/plot:
- What happens to the narrator at the end of the book?
- In the Dickens novel, who does the hero marry?
books/title:
- What is the title of George Orwell's last book?
- Have you read Pride and Prejudice or Moby Dick?

education:
- I have to study for my exams and finish my homework
- This assignment is due tomorrow and I have not started revising
- Tips for learning a new skill with an online course
- Students deserve a better education system
- Teachers, classes and lectures, I am so behind on my coursework
- Knowledge is power, keep learning something every day
education/history:
- We are studying the French Revolution in history class
- In which year did the battle that ended the war take place?
- Which king of England succeeded Henry VIII?
- Who was the first emperor of ancient Rome?
- Which US president was in office during the Civil War?
- What was the code name of the Allied invasion in World War II?
- Which explorer led the expedition in the 16th century?
- Who was British prime minister when the treaty was signed in 1919?
education/mark:
- I got an A on the test but failed the final
- My grades and GPA went up this semester
education/professor:
- My professor gives boring lectures
- Our teacher explained it to the class again
education/school:
- Back to school on Monday, I hate high school
- The pupils have recess after their first lesson
education/subject:
- What was your favourite subject at school?
- I am majoring in economics and taking a French class
education/university:
- I got accepted to college with a scholarship
- Life on campus while writing my thesis for my degree

family:
- I am spending the holidays with my family
- How many brothers and sisters do you have?
- Family comes first, I miss everyone back home
- Having dinner with my mum, dad and siblings
family/parents:
- My mom just called to check on me
- My dad always told me that when I was growing up
- My parents are getting older and I look after my mother
- Happy Father's Day to the best dad
family/friends:
- My best friend and I have been close since childhood
- Our old friends are like part of the family
family/relatives:
- My grandma and grandpa are visiting with my aunt and cousins
- My little sister and my brother are fighting again
- I am babysitting my niece and nephew
family/marriage:
- My husband and I are celebrating our wedding anniversary
- They got married last year and now his wife wants a divorce
family/children:
- My son said the funniest thing today
- Raising kids is hard, my toddler will not sleep
- We are expecting a baby, our first daughter

fashion:
- What should I wear tonight? I need outfit ideas
- I love her style, that look is so trendy this season
- Trying a new hairstyle, makeup and nails
- Which lipstick and skincare brand do you use?
- What kind of garment or hat is this, and where is it worn?
- I want a new handbag and sunglasses
- That colour looks cute on you, it goes with your top and pants
- I dyed my hair and got a haircut
- Which stores do you shop at for outfits, H&M or Zara?
fashion/catwalk:
- The spring collection on the runway at Paris Fashion Week
- Did you watch the fashion show?
fashion/clothes:
- I went shopping for clothes and bought jeans, a hoodie and a jacket
- Does this shirt come in a larger size?
- I mostly wear leggings and sweaters
fashion/design:
- Which fashion designer founded the label, Chanel, Gucci or Dior?
- I sew my own patterns from silk and denim fabric
fashion/dress:
- She wore a long red dress to the party
- I need a gown or a skirt for the prom
fashion/footwear:
- These sneakers are more comfortable than high heels
- I need new boots and sandals, I love shoes
fashion/jewel:
- A gold necklace with matching earrings and a bracelet
- That diamond ring is beautiful jewellery
fashion/model:
- Which supermodel was on the cover of Vogue?
- She signed with a modelling agency

finance:
- What is the balance of my checking account?
- Transfer two hundred dollars to my savings
- When is my credit card bill due, and what is the interest rate?
- Report a fraudulent transaction and freeze my debit card
- What is the exchange rate between the dollar and the euro?
- Inflation is up and the economy is heading for a recession
- How to grow your small business, marketing tips for entrepreneurs
- The startup raised funding and its CEO reported record revenue
- Which company merged with its rival to form the corporation?
- Our company is hiring, great opportunity for founders and business leaders
- Prices and bills keep going up and I am broke
finance/benefits:
- Am I eligible for a pension or unemployment benefits?
- My salary comes with insurance and a retirement plan
- When do I get my next paycheck?
finance/bitcoins:
- Bitcoin and Ethereum are pumping, crypto to the moon
- Mint the NFT and join the token airdrop with your wallet
finance/buy:
- How much does it cost? I cannot afford that price
- We are saving up to buy a house
finance/finances:
- I need a budget to pay off my debt and my loans
- How can I improve my credit score and get a mortgage from the bank?
- How much money did I spend this month?
finance/investment:
- Should I invest in index funds, bonds or real estate?
- Build wealth with a diversified portfolio
finance/sell:
- I sold it for a good profit
- Our sales are up, we sell to more customers
finance/stock market:
- What is the price of Apple stock today?
- Shares fell on Wall Street as traders sold the Nasdaq
finance/taxes:
- When do I have to file my income tax return?
- How much tax do I owe, and will I get a refund?

food:
- I am so hungry, craving pizza and tacos right now
- Give me a recipe for lasagne
- How long should I bake it in the oven, and can I substitute butter?
- Order takeaway from the Chinese restaurant
- Find a good place to eat nearby and reserve a table
- What is the main ingredient of this traditional dish?
- Which country does this cheese come from?
- Which herb or spice flavours the sauce?
- What is your favourite food?
- How many minutes do I boil pasta or rice?
- That was delicious, the best burrito and fries I have ever eaten
- McDonald's, KFC or Starbucks?
food/drinks:
- I need a cup of coffee or tea
- Which spirit is the base of this cocktail?
- A glass of wine or a cold beer?
food/fish:
- Grilled salmon, tuna and shrimp are my favourite seafood
- Let's get sushi or fish and chips
food/healthy:
- I am on a diet and trying to eat healthy
- How many calories and how much protein are in an avocado?
food/meal:
- What should I cook for dinner tonight?
- I had eggs and toast for breakfast and a sandwich for lunch
food/meat:
- I like my steak medium rare
- Fried chicken, bacon and burgers on the barbecue
food/vegetables:
- A salad of tomatoes, carrots and spinach
- Which fruit or vegetable has varieties with these names?
food/dessert:
- Chocolate cake with ice cream for dessert
- I baked cookies and an apple pie

movies:
- Have you seen any good movies lately?
- I just watched the new film and it was amazing, the trailer did not do it justice
- Binge watching the new season on Netflix, that last episode!
- Which film won the Oscar for Best Picture?
- In which TV series or sitcom does this character appear?
- Marvel or DC? Batman, Spider-Man and the Avengers
- Star Wars, Darth Vader, Luke Skywalker and the Jedi
- My favourite Disney and Pixar cartoons are The Lion King and Frozen
- This anime has the best characters and animation
- Who got voted off the reality show last night?
- What is playing at the cinema this weekend?
- The sequel was not as good as the original in the franchise
- Who presented the long-running television programme?
- Put on a film or a TV show for me to watch
- What rating did the critics give that movie?
- I cannot wait for the season finale, this show is so good
- The Fast and the Furious, James Bond and Jurassic Park
- I ship those two characters, their storyline in the series deserved better
movies/actor:
- Which actor played the lead role in the film?
- Tom Hanks and Meryl Streep gave great performances
- She is my favourite actress, the whole cast was great
movies/director:
- Who directed the film?
- Spielberg, Tarantino and Hitchcock are great directors
movies/genre:
- What kind of movies do you like, action, comedy or thrillers?
- I love scary horror movies
- Romantic comedies always make me laugh
movies/plot:
- I did not see the plot twist at the end of the movie coming
- My favourite scene is when the villain dies
movies/synopsis:
- What is the movie about?
- It is a film about a man who wakes up with no memory
movies/title:
- What is the name of that movie?
- My favourite film is The Godfather, or maybe Titanic

music:
- Play some music from my playlist
- Skip to the next track and shuffle the album
- The new album is out now, stream it on Spotify
- I got tickets for the concert on their world tour
- Which composer wrote the symphony and the opera?
- Which instrument did the musician play, guitar, piano or trumpet?
- Who had a number one hit in the charts with this single?
- The K-pop group's comeback music video is here
- What have you been listening to?
- I saw them perform live and they sounded incredible
- She won a Grammy and performed at the halftime show
- Vote for BTS and stream their new single, fans
- Add this song to my favourites mix
music/band:
- What is your favourite band?
- The Beatles, John Lennon and Paul McCartney
- Who was the drummer of the rock group, Queen or Led Zeppelin?
music/dance:
- I love to dance salsa and tango
- The DJ had everybody dancing at the club
music/genre:
- What kind of music do you like, rock, pop or country?
- Put on some jazz or classical
- I listen to rap and hip hop
music/lyrics:
- The lyrics of the second verse are so meaningful
- Which song opens with these words?
music/rhythm:
- This beat has a great rhythm and bassline
- Which musical term means a slow tempo?
music/singer:
- Who is your favourite singer? She has an amazing voice
- Taylor Swift, Beyoncé, Lady Gaga and Adele
- Eminem and Drake are the best rappers
- She can really sing, what a vocal range, a true pop star
- Kanye, Tupac, Jay-Z and Kendrick Lamar
music/song:
- What song is this?
- I have had that song on repeat all day
- Play Bohemian Rhapsody

news:
- What is in the news today? Read me the headlines
- Give me the latest updates on world events
- The president and the government announced a new policy
- Vote them out in the election, these politicians are corrupt liars
- Republicans and Democrats are fighting over the bill in the Senate
- The prime minister must resign, says the opposition party
- Russia's war in Ukraine and the sanctions, troops attacked civilians
- Police arrested a suspect after the shooting
- Covid cases are rising, wear a mask and get the vaccine
- The Supreme Court ruling on abortion takes away women's rights
- Racism, sexism and discrimination are still a problem in our society
- Protesters demand justice and human rights
- Trans and gay people deserve equality and safety
- Poverty, homelessness and immigration, this country is failing its people
- Governments must act on the climate crisis
- Our thoughts are with the victims of this tragedy
- Liberals and conservatives are such hypocrites about free speech
- Workers are on strike over wages and the cost of living
- Biden, Trump and the White House
- The Tories and Labour argue about Brexit in parliament
- The authorities in India, Pakistan and Nigeria must protect their citizens
- Gun violence, abuse and crime keep rising and nobody is held accountable
news/exclusive:
- Breaking, an exclusive report reveals leaked documents
- The paper got the scoop on the scandal
news/fake news:
- That story is fake news, misinformation and propaganda
- Stop spreading conspiracy theories, check the facts
news/interview:
- The minister said in an interview with a reporter
- Did you see the senator being interviewed last night?
news/press:
- Journalists and the mainstream media covered the press conference
- Get me the top stories from the BBC, CNN or the newspaper
news/trending:
- What is trending right now?
- The story went viral and everybody is talking about it

photography:
- I love taking photos, photography is my hobby
- The photographer did a portrait photo shoot
- How do I edit and print my pictures?
photography/camera:
- Which camera should I buy, a Canon or Nikon DSLR?
- Set the shutter speed and ISO on the camera
photography/lens:
- A 50mm prime lens or a wide-angle lens?
- This lens has a wide aperture
photography/light:
- Use a flash or shoot at golden hour for better lighting
- The photo is overexposed
photography/optics:
- Focal length, depth of field and focus
- Chromatic aberration and distortion in the viewfinder
photography/zoom:
- Zoom in for a close-up shot
- A telephoto with optical zoom

science:
- Which chemical element has this symbol and atomic number?
- What gas or acid is produced in the chemical reaction?
- Which organ, bone or gland of the human body does this?
- What do cells, DNA and genes do in biology?
- Which scientist discovered or invented it?
- Researchers published a new study of their experiment
- Which vitamin deficiency or bacterium causes the disease?
- New technology, software updates, smartphones and gadgets
- I am programming an app and debugging code on my laptop
- What does this computing abbreviation stand for?
- My computer, iPhone and wifi keep crashing, tech is frustrating
science/math:
- What is the square root of 144?
- How many sides does the polygon have in geometry?
- Solve the equation and prove the theorem about prime numbers
science/nature:
- How do plants and trees make energy by photosynthesis?
- Evolution, ecosystems, fossils and dinosaurs
- What type of rock or mineral is formed by volcanoes?
- What is the common name of this flower?
science/physics:
- What is the SI unit of force, energy or electric current?
- Einstein's relativity, gravity and quantum particles
science/robots:
- Will robots and artificial intelligence take over?
- Engineers trained a machine learning model
science/space:
- Which planet in the solar system has the most moons?
- NASA launched a rocket with astronauts into orbit
- Stars, constellations, galaxies and black holes

sports:
- Who won the game last night? What was the score?
- What a win, our team is going to the playoffs this season
- The referee ruined that match, terrible call
- Who won the gold medal at the Olympic Games?
- In which sport is this trophy awarded?
- He scored a century and took five wickets in the cricket Test
- Ice hockey, the NHL and the Stanley Cup, what a goalie
- The boxer won the heavyweight title fight, UFC and WWE wrestling
- Which golfer won the Masters and the Open?
- Which driver won the Formula One Grand Prix?
- Rugby, snooker, darts and horse racing
- When does my team play next, and who are they up against?
- They need a better defense and should make a trade before the deadline
- He signed a big contract as a free agent after his rookie year
- We had great seats at the stadium with the other fans
- The Penguins, Bruins, Blackhawks and Maple Leafs, Crosby shoots the puck
sports/baseball:
- I love baseball, the pitcher threw a no-hitter
- The Yankees, Red Sox, Cubs and Dodgers in the World Series
- He hit a home run in the ninth inning, best batter in MLB
- The Mets, Braves, Astros and Cardinals need better pitching and a bullpen
- Babe Ruth, Derek Jeter and Mike Trout
- We went to the ballpark to see the shortstop and the catcher
- Who is your favourite baseball team?
sports/basketball:
- I love basketball, he hit a three-pointer and a dunk
- The Lakers, Warriors, Celtics and Cavs in the NBA finals
- LeBron James, Steph Curry or Michael Jordan?
- The Spurs, Rockets, Bulls and Knicks need a point guard
- Kobe Bryant, Kevin Durant and Westbrook, points, rebounds and assists
- Who is your favourite basketball team?
sports/coach:
- What makes a good coach and mentor?
- My coach runs our training sessions and coaching drills
sports/exercise:
- I go to the gym to work out and lift weights
- Running, swimming and yoga keep me fit
sports/football:
- I love football, the quarterback threw a touchdown
- The Patriots, Cowboys, Packers and Steelers in the Super Bowl
- Tom Brady, the NFL draft and my fantasy team
- The Eagles, Broncos, Raiders, Bears and Seahawks need a running back and a wide receiver
- Aaron Rodgers and Peyton Manning threw for so many yards
- Their offensive line and linebackers will decide the NFL season
- Who is your favourite football team?
sports/player:
- Who is your favourite athlete?
- What does it take to become a professional player?
sports/soccer:
- Arsenal, Liverpool, Chelsea and Man United in the Premier League
- Messi and Ronaldo scored goals at the World Cup
- The club signed a striker and a midfielder in the transfer window
sports/tennis:
- Who won the singles title at Wimbledon?
- Federer, Nadal and Serena Williams have great tennis serves

vehicle:
- How is the traffic on my drive to work?
- Book me a taxi or an Uber
- I passed my driving test and got my licence
vehicle/bike:
- I ride my bicycle everywhere
- He bought a Harley motorcycle
vehicle/boat:
- We sailed the boat out of the harbour
- What type of ship, ferry or yacht is it?
vehicle/car:
- What car do you drive?
- Which car manufacturer makes this model, Ford, Toyota or BMW?
- I am thinking of getting an electric SUV
vehicle/failure:
- My car broke down and will not start, I need a mechanic
- The check engine light is on and the battery needs a jump start
vehicle/fuel:
- How much gas is left in the tank?
- What mileage does it get on petrol or diesel?
vehicle/parts:
- When should I change my oil, tyres and brakes?
- Check the tire pressure and replace the spark plugs
vehicle/plane:
- Which aircraft does the airline fly, Boeing or Airbus?
- Is my flight on time? The plane has not taken off
vehicle/public transport:
- When is the next train to the city? Book me a ticket
- Which bus or subway line goes to the station?
vehicle/speed:
- What is the speed limit on this highway?
- Slow down, you are driving too fast

video games:
- What video games are you playing?
- Anyone want to play Fortnite, Valorant or Call of Duty? Grinding ranked
- I finally beat the final boss and unlocked the last level
- Going live on Twitch, streaming some gameplay
- The new patch nerfed my main character, the devs added DLC
- In which video game series does this protagonist appear?
- Which studio developed the RPG, Final Fantasy, Skyrim or Elden Ring?
- I pulled a five star on the Genshin gacha banner
- This game is so fun, I have been playing it for hours
- The esports tournament, my squad won the match in Apex and Overwatch
video games/arcade:
- Pac-Man and Space Invaders at the arcade
- I got the high score on the pinball machine
video games/computer:
- I play Minecraft and League of Legends on my gaming PC
- I bought games and mods on Steam
video games/console:
- Which games console do you have?
- My controller for the old Sega stopped working
video games/nintendo:
- Mario Kart and Zelda on the Nintendo Switch
- Which Pokémon evolves at this level?
video games/playstation:
- I finally got a PS5
- God of War is a Sony PlayStation exclusive
video games/xbox:
- Playing Halo on my Xbox
- Is it on Xbox Game Pass?

weather:
- What is the weather like today?
- What is the forecast for the weekend in Chicago?
- What is the temperature outside?
- A hurricane with strong winds is coming, there is a storm warning
weather/cloudy:
- It is grey, foggy and overcast
- What type of cloud is that in the sky?
weather/cold:
- It is freezing outside, will I need a coat?
- Is it going to snow this winter?
weather/hot:
- It is so hot and humid in this heatwave
- It will be a hundred degrees this afternoon
weather/raining:
- Will it rain tomorrow? Do I need an umbrella?
- It is pouring, with thunder and lightning
weather/sunny:
- What a beautiful sunny day, not a cloud in the sky
- Will the sun be out later?

# Turns that have no subject of their own. In a dialogue they keep the subject of their context.
other/small talk:
- Hi, how are you?
- Good morning everyone, have a great day
- Thanks, that is very kind of you
- Goodbye, talk to you later
- Yes, I think so too
- No, not really
- I don't know, maybe
- Oh wow, really? That is so cool
- Haha, that's funny lol
- Okay, sounds good
- Sorry, what did you say?
- What about you? Which one is your favourite?
- I like that one a lot, it was great
- Nice to meet you
- Why do you say that?
- Not much, what's up?
other/the assistant:
- What is your name and who made you?
- Are you a real person or a bot?
- How old are you and where do you live?
- What can you help me with?
- Tell me a joke
- What are your hobbies?
- What is the meaning of life?
- Flip a coin or roll a die
- Stop, cancel that
- Repeat that more slowly
- What is your favourite colour?
other/time and reminders:
- Set an alarm for seven in the morning
- Start a timer for ten minutes
- Remind me to call the dentist tomorrow
- What time is it in Tokyo?
- What is the date today?
- What is on my calendar for Friday?
- Schedule a meeting with Anna at three
- Delete the event and clear my reminders
other/devices:
- Turn off the lights in the living room
- Set the thermostat to seventy degrees
- Turn the volume up
- Make the room cooler, turn the heating down
- Open the gate and shut the blinds
- Mute the speaker
- Lock the front door and switch on the smart plug
- Start the robot vacuum cleaner
- Find my phone and connect to Bluetooth
- Change the language in my settings
- I forgot my password
other/messages:
- Send an email to John
- Do I have any new messages in my inbox?
- Text Sarah that I am running late
- Make a phone call to this contact
- Post this on my social media
- Follow me back, like and retweet, check your DMs
other/chores:
- Add paper towels to my shopping list
- What is on my to-do list?
- I have to do the laundry and wash the dishes
- Take out the trash and clean the bathroom
- Where is my package? Track my order
- I need to mow the lawn and fix the sink
- Where did I leave my keys?
- We are moving furniture into the new apartment
other/daily life:
- I am so tired, I just want to go back to sleep
- Just woke up and took a shower
- I am bored and have nothing to do this weekend
- Today was such a long day
- It's my birthday tomorrow, I can't wait
- Why am I like this lmao
- Going out tonight, who is coming?
- I can't believe that just happened to me
other/feelings:
- I feel sad and lonely and I want to cry
- Be yourself, stay positive and never give up
- Some people are so fake, I am done with the drama
- So grateful and happy with my life right now
- Life is too short to worry about what others think
- My anxiety is really bad today
other/dating:
- I have a crush and he never texts back
- I miss my ex, being single is hard
- I just want somebody to love me and cuddle
- Men always do this in a relationship
- My girlfriend and I went on a date
other/work:
- My boss and coworkers are driving me crazy at the office
- I have a job interview next week
- How many vacation days do I have left?
- What do you do for a living?
other/health:
- I have a headache and a sore throat
- I need an appointment with the doctor
- Did I take my medicine?
other/travel:
- Book a hotel room for two nights
- Where should I go on vacation?
- Do I need a visa and a passport for my trip?
- Give me directions to the nearest post office
other/geography:
- What is the capital city of this country?
- Which river flows through the city?
- In which US state or English county is the town?
- What is the highest mountain, largest lake or biggest island?
- Which countries share a border, and what colours are on the flag?
other/words:
- How do you say hello in Spanish?
- Translate this word into French
- What does this word mean and how do you spell it?
- What is the meaning of the Latin phrase?
- Which letter of the alphabet comes next?
- Convert five miles to kilometres
other/religion:
- God is good, keep praying and have faith
- In the Bible, who was the prophet's son?
- Who is the god of war in Greek mythology?
- Which saint's feast or religious festival falls on this day?
- What is your zodiac sign and horoscope?
other/pastimes:
- How many cards or pieces are used in the board game, chess or poker?
- I spent the day knitting and doing a jigsaw puzzle
