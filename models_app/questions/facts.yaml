# subject > difficulty > question: its answer | other accepted forms. Ids follow position: add at the end.
geography:
  easy:
    What is the capital of France?: Paris
    On which continent is Kenya?: Africa
    What is the largest ocean on Earth?: Pacific Ocean | Pacific
    Which river flows through Cairo?: Nile
    What is the capital of Japan?: Tokyo
    In which country is the Taj Mahal?: India
    What is the highest mountain above sea level?: Mount Everest | Everest | Sagarmatha | Chomolungma
    Which river flows under London's Tower Bridge?: Thames
    What is the largest hot desert in the world?: Sahara
  medium:
    What is the capital of Australia?: Canberra
    In which country is the temple of Angkor Wat?: Cambodia
    Which river flows through both Vienna and Budapest?: Danube | Donau
    What is the capital of Canada?: Ottawa
    Which mountain range runs along the border of France and Spain?: Pyrenees
    What is the largest island in the Mediterranean Sea?: Sicily | Sicilia
    In which country is Mount Kilimanjaro?: Tanzania
    Which strait separates Alaska from Russia?: Bering Strait | Bering
    What is the deepest lake in the world?: Lake Baikal | Baikal | Baykal
  hard:
    What is the capital of Burkina Faso?: Ouagadougou
    Which country is entirely surrounded by South Africa?: Lesotho
    What is the highest mountain in South America?: Aconcagua
    On which river are the Victoria Falls?: Zambezi | Zambesi
    What is the capital of Suriname?: Paramaribo
    Which strait separates New Zealand's North and South Islands?: Cook Strait | Cook
    In which country is the city of Samarkand?: Uzbekistan
    What is the largest island of Canada?: Baffin Island | Baffin
    Which river flows through the city of Porto?: Douro | Duero
history:
  easy:
    Who was the first president of the United States?: George Washington | Washington
    In which year did the Second World War end?: 1945
    Who was the first person to walk on the Moon?: Neil Armstrong | Armstrong
    Which passenger liner sank in April 1912 after hitting an iceberg?: Titanic
    In which country were the pyramids of Giza built?: Egypt
    Which French emperor was defeated at Waterloo?: Napoleon Bonaparte | Napoleon | Bonaparte
    Which US president issued the Emancipation Proclamation?: Abraham Lincoln | Lincoln
    Which German city was divided by a wall from 1961 to 1989?: Berlin
    Who became South Africa's first Black president in 1994?: Nelson Mandela | Mandela
  medium:
    In which year was the Bastille stormed?: 1789
    Who was the first emperor of Rome?: Augustus | Octavian
    Which volcano buried Pompeii?: Mount Vesuvius | Vesuvius | Vesuvio
    In which year was the Battle of Hastings fought?: 1066
    Who was the first person to travel into space?: Yuri Gagarin | Gagarin
    Who founded the Mongol Empire?: Genghis Khan | Genghis | Chinggis | Temujin
    In which city was Archduke Franz Ferdinand assassinated?: Sarajevo
    Who was the mother of Elizabeth I of England?: Anne Boleyn | Boleyn
    Who led the first expedition to reach the South Pole?: Roald Amundsen | Amundsen
  hard:
    In which year did Constantinople fall to the Ottomans?: 1453
    Which treaty of 1494 divided newly found lands between Spain and Portugal?: Treaty of Tordesillas | Tordesillas
    What was the capital city of the Aztec Empire?: Tenochtitlan
    At which battle of 202 BC did Scipio defeat Hannibal?: Battle of Zama | Zama
    Which ruler of Mali made a famously lavish pilgrimage to Mecca in 1324?: Mansa Musa | Musa
    Who founded the Mughal Empire?: Babur | Babar
    Which battle of 1600 opened the way to the Tokugawa shogunate?: Battle of Sekigahara | Sekigahara
    Who was the first prime minister of independent Ghana?: Kwame Nkrumah | Nkrumah
    Which Inca ruler did Francisco Pizarro capture at Cajamarca?: Atahualpa | Atawallpa
science:
  easy:
    Which element has the chemical symbol O?: oxygen
    What is the common name of the compound H2O?: water
    Which force pulls a dropped object towards the ground?: gravity | gravitation | gravitational force
    Who developed the theory of general relativity?: Albert Einstein | Einstein
    What is the chemical symbol for gold?: Au
    At how many degrees Celsius does water boil at sea level?: 100 | one hundred | a hundred
    What is the lightest chemical element?: hydrogen
    Which gemstone is made of pure carbon?: diamond | diamonds
    Which particle of an atom carries a negative charge?: electron | electrons
  medium:
    What is the most abundant gas in Earth's atmosphere?: nitrogen | N2
    What is the SI unit of electrical resistance?: ohm | ohms
    Which element has the chemical symbol K?: potassium
    Who discovered penicillin?: Alexander Fleming | Fleming
    What is the atomic number of carbon?: 6 | six
    Which metal is mixed with copper to make brass?: zinc
    Which Russian chemist published a periodic table in 1869?: Dmitri Mendeleev | Mendeleev | Mendeleyev
    What is the SI unit of frequency?: hertz | Hz
    Which acid gives vinegar its sour taste?: acetic acid | acetic | ethanoic acid | ethanoic
  hard:
    Which element has atomic number 74?: tungsten | wolfram
    Who discovered the neutron?: James Chadwick | Chadwick
    What is the SI unit of magnetic flux?: weber | webers | Wb
    Which element has the chemical symbol Sb?: antimony
    Which mineral defines hardness 9 on the Mohs scale?: corundum
    What is the lightest element that has no stable isotope?: technetium | Tc
    Which particle carries the strong force between quarks?: gluon | gluons
    Of which metal is cinnabar the chief ore?: mercury | quicksilver
    Which German scientist proposed continental drift in 1912?: Alfred Wegener | Wegener
space:
  easy:
    Which planet is known as the Red Planet?: Mars
    What is the largest planet in the Solar System?: Jupiter
    Which planet is farthest from the Sun?: Neptune
    What is the name of the galaxy that contains Earth?: Milky Way
    Which planet has the largest and brightest rings in the Solar System?: Saturn
    Which star is nearest to Earth?: the Sun | Sol
    Which body was reclassified from planet to dwarf planet in 2006?: Pluto
    Which Apollo mission first landed people on the Moon?: Apollo 11 | 11 | eleven
    Which is the third planet from the Sun?: Earth
  medium:
    Which planet of the Solar System has the hottest surface?: Venus
    What is the largest moon of Saturn?: Titan
    What was the first artificial satellite called?: Sputnik 1 | Sputnik
    What is the brightest star in the night sky?: Sirius | Dog Star
    Which planet did William Herschel discover in 1781?: Uranus
    Who was the first woman in space?: Valentina Tereshkova | Tereshkova
    In which constellation is the star Betelgeuse?: Orion
    What is the largest moon in the Solar System?: Ganymede
    Which comet was seen from Earth in both 1910 and 1986?: Halley's Comet | Halley | Halleys
  hard:
    What is the largest moon of Neptune?: Triton
    Who discovered Pluto?: Clyde Tombaugh | Tombaugh
    What is the smaller of the two moons of Mars?: Deimos
    In which constellation is the star Vega?: Lyra | Lyre
    Who was the first person to make a spacewalk?: Alexei Leonov | Leonov
    Which probe landed on Titan in 2005?: Huygens
    Who discovered Ceres in 1801?: Giuseppe Piazzi | Piazzi
    What is the largest moon of Uranus?: Titania
    In which constellation is the Crab Nebula?: Taurus
nature:
  easy:
    What is the largest living land animal?: African bush elephant | elephant | elephants
    What is the fastest land animal?: cheetah | cheetahs
    Which organ pumps blood around the human body?: heart
    How many legs does a spider have?: 8 | eight
    What is the tallest living animal?: giraffe | giraffes
    Which plant makes up nearly all of a giant panda's diet?: bamboo
    Which tree grows from an acorn?: oak | oaks
    By what process do plants make sugar from light?: photosynthesis
    What is the larva of a frog called?: tadpole | tadpoles | polliwog | pollywog
  medium:
    What is the longest bone in the human body?: femur | thigh bone | thighbone
    Which organ produces insulin?: pancreas
    How many hearts does an octopus have?: 3 | three
    What is the largest living bird?: ostrich | ostriches
    Which protein carries oxygen in red blood cells?: haemoglobin | hemoglobin
    On which island do lemurs originate?: Madagascar
    How many pairs of chromosomes does a typical human body cell hold?: 23 | twenty-three
    What is the largest living lizard?: Komodo dragon | Komodo | Varanus komodoensis
    What is a young kangaroo called?: joey | joeys
  hard:
    What is the smallest bone in the human body?: stapes | stirrup
    Which base takes the place of thymine in RNA?: uracil
    What is the closest living relative of the giraffe?: okapi
    To which order of insects do beetles belong?: Coleoptera
    What is the tenth cranial nerve called?: vagus nerve | vagus | pneumogastric
    Which New Zealand reptile is the last living member of the order Rhynchocephalia?: tuatara | Sphenodon
    Which tissue carries sugars from a plant's leaves to its roots?: phloem
    What is a young hare called?: leveret | leverets
    What is the rasping, toothed feeding organ of a snail called?: radula
literature:
  easy:
    Who wrote Romeo and Juliet?: William Shakespeare | Shakespeare
    Who wrote the Harry Potter novels?: J. K. Rowling | Rowling
    Which fictional detective lives at 221B Baker Street?: Sherlock Holmes | Holmes | Sherlock
    Who wrote The Adventures of Tom Sawyer?: Mark Twain | Twain | Clemens
    Who wrote The Lord of the Rings?: J. R. R. Tolkien | Tolkien
    Which wooden puppet's nose grows when he lies?: Pinocchio
    Who wrote Oliver Twist?: Charles Dickens | Dickens
    What kind of animal is Moby Dick?: sperm whale | whale
    Who wrote Animal Farm?: George Orwell | Orwell | Eric Blair
  medium:
    Who wrote War and Peace?: Leo Tolstoy | Tolstoy | Tolstoi
    Who wrote the novel Frankenstein?: Mary Shelley | Shelley
    Who wrote Don Quixote?: Miguel de Cervantes | Cervantes
    Of which country is Hamlet a prince?: Denmark
    Who wrote One Hundred Years of Solitude?: Gabriel García Márquez | García Márquez | Márquez
    Who wrote the Divine Comedy?: Dante Alighieri | Dante
    Who wrote Things Fall Apart?: Chinua Achebe | Achebe
    Which captain commands the Nautilus in Jules Verne's novels?: Captain Nemo | Nemo
    Who wrote To Kill a Mockingbird?: Harper Lee | Lee
  hard:
    Who wrote The Tale of Genji?: Murasaki Shikibu | Murasaki
    What was the pen name of the novelist Mary Ann Evans?: George Eliot | Eliot
    Who wrote The Master and Margarita?: Mikhail Bulgakov | Bulgakov
    What is the name of Don Quixote's horse?: Rocinante | Rosinante
    Which Persian poet wrote the Shahnameh?: Ferdowsi | Firdausi | Firdawsi | Ferdusi
    Who wrote the novel Pedro Páramo?: Juan Rulfo | Rulfo
    What is the name of Captain Ahab's ship?: Pequod
    Which Portuguese poet wrote The Lusiads?: Luís de Camões | Camões | Camoens
    Who was the first woman to win the Nobel Prize in Literature?: Selma Lagerlöf | Lagerlöf
arts:
  easy:
    Who painted the Mona Lisa?: Leonardo da Vinci | Leonardo | da Vinci
    Who painted The Starry Night?: Vincent van Gogh | van Gogh
    Which band was made up of John, Paul, George and Ringo?: the Beatles
    How many strings does a standard violin have?: 4 | four
    Which colour do you get by mixing blue and yellow paint?: green
    Which singer recorded the album Thriller?: Michael Jackson | Jackson
    Who painted the ceiling of the Sistine Chapel?: Michelangelo
    What is the Japanese art of paper folding called?: origami
    Who was the lead singer of Queen on Bohemian Rhapsody?: Freddie Mercury | Mercury
  medium:
    Who composed the violin concertos The Four Seasons?: Antonio Vivaldi | Vivaldi
    Who painted Guernica?: Pablo Picasso | Picasso
    Who composed the ballet Swan Lake?: Pyotr Ilyich Tchaikovsky | Tchaikovsky | Chaikovsky
    Which Norwegian artist painted The Scream?: Edvard Munch | Munch
    How many keys does a standard modern piano have?: 88 | eighty-eight
    Who directed the 1960 film Psycho?: Alfred Hitchcock | Hitchcock
    Who sculpted The Thinker?: Auguste Rodin | Rodin
    Which instrument is Miles Davis best known for playing?: trumpet
    Who painted Girl with a Pearl Earring?: Johannes Vermeer | Vermeer
  hard:
    What is the title of Beethoven's only opera?: Fidelio | Leonore
    Who directed the 1953 film Tokyo Story?: Yasujirō Ozu | Ozu
    Which Danish architect designed the Sydney Opera House?: Jørn Utzon | Utzon
    Who painted the Arnolfini Portrait?: Jan van Eyck | van Eyck
    Who composed the opera The Bartered Bride?: Bedřich Smetana | Smetana
    Who painted The Raft of the Medusa?: Théodore Géricault | Géricault
    Who directed the 1955 film Pather Panchali?: Satyajit Ray | Ray
    Who designed the dome of Florence Cathedral?: Filippo Brunelleschi | Brunelleschi
    Who composed the Quartet for the End of Time?: Olivier Messiaen | Messiaen
mathematics:
  easy:
    How many sides does a hexagon have?: 6 | six
    What is the square root of 81?: 9 | nine
    How many degrees are in a right angle?: 90 | ninety
    What is seven times eight?: 56 | fifty-six
    What is the smallest prime number?: 2 | two
    Which number does the Roman numeral X stand for?: 10 | ten
    How many bits are in a standard byte?: 8 | eight
    How many minutes are in two hours?: 120 | one hundred and twenty | one hundred twenty
    Which Greek letter names the ratio of a circle's circumference to its diameter?: pi | π
  medium:
    What is the longest side of a right-angled triangle called?: hypotenuse
    How many edges does a cube have?: 12 | twelve
    What is two to the power of ten?: 1024 | 1,024
    Which Greek mathematician wrote the Elements?: Euclid
    Which number does the Roman numeral D stand for?: 500 | five hundred
    What is the factorial of five?: 120 | one hundred and twenty | one hundred twenty
    What is the middle value of a sorted list of numbers called?: median
    Who created the Python programming language?: Guido van Rossum | van Rossum
    What is the binary number 1010 in decimal?: 10 | ten
  hard:
    How many faces does an icosahedron have?: 20 | twenty
    Who proved Fermat's Last Theorem?: Andrew Wiles | Wiles
    What is the second smallest perfect number?: 28 | twenty-eight
    Who proved the Poincaré conjecture in three dimensions?: Grigori Perelman | Perelman
    How many prime numbers are smaller than 100?: 25 | twenty-five
    Who was the first woman to win the Fields Medal?: Maryam Mirzakhani | Mirzakhani
    How many degrees is each interior angle of a regular pentagon?: 108 | one hundred and eight
    Which Irish mathematician discovered the quaternions?: William Rowan Hamilton | Hamilton
    Who solved the problem of the seven bridges of Königsberg?: Leonhard Euler | Euler
sport:
  easy:
    How many players does a soccer team have on the pitch at kick-off?: 11 | eleven
    Which sport is played at the Wimbledon Championships?: tennis
    How many rings are on the Olympic flag?: 5 | five
    In which sport did Michael Jordan win six championships?: basketball
    Which chess piece moves in an L shape?: knight | knights
    In which country were the ancient Olympic Games held?: Greece
    In which sport was Muhammad Ali a world champion?: boxing | boxer
    From which country does sumo wrestling come?: Japan
    How many holes are played in a standard round of golf?: 18 | eighteen
  medium:
    Which country won the first FIFA World Cup?: Uruguay
    How many squares are on a chessboard's grid?: 64 | sixty-four
    Which city hosted the 1992 Summer Olympics?: Barcelona
    What colour of jersey does the overall leader of the Tour de France wear?: yellow | maillot jaune
    In which sport is a shuttlecock used?: badminton
    Which country did the sprinter Usain Bolt represent?: Jamaica
    How many players does a rugby union team have on the field at kick-off?: 15 | fifteen
    Who first ran a mile in under four minutes?: Roger Bannister | Bannister
    Who invented basketball?: James Naismith | Naismith
  hard:
    Which town hosted the first Winter Olympics?: Chamonix
    How many points is the pink ball worth in snooker?: 6 | six
    Who was the first official world chess champion?: Wilhelm Steinitz | Steinitz
    Which Ethiopian won the 1960 Olympic marathon barefoot?: Abebe Bikila | Bikila
    Who founded judo?: Kanō Jigorō | Kano
    Which country lost the 1954 FIFA World Cup final?: Hungary
    How many yards long is a cricket pitch?: 22 | twenty-two
    Who won the first Formula One drivers' championship?: Giuseppe Farina | Farina
    How many lines run in each direction on a full-size Go board?: 19 | nineteen
culture:
  easy:
    What is the main language of Brazil?: Portuguese
    Which fruit is the main ingredient of guacamole?: avocado | avocados
    Who is the king of the gods in Greek mythology?: Zeus
    What is the first letter of the Greek alphabet?: alpha | α
    Which dried fruit is a raisin?: grape | grapes
    What is the currency of Japan called?: yen
    Which Norse god wields the hammer Mjölnir?: Thor
    From which country does kimchi come?: Korea | Korean
    In which month do Muslims fast from dawn to sunset?: Ramadan | Ramadhan | Ramzan
  medium:
    Which pulse is the main ingredient of hummus?: chickpeas | chickpea | chick peas | garbanzo | garbanzos
    Who is the Roman god of the sea?: Neptune | Neptunus
    Which spice is made from the stigmas of a crocus?: saffron
    Which Hindu god has the head of an elephant?: Ganesha | Ganesh | Ganapati | Vinayaka
    Which Greek hero killed the Minotaur?: Theseus
    From which plant is tequila made?: blue agave | agave
    Which constructed language did L. L. Zamenhof create?: Esperanto
    Which nut is the main ingredient of marzipan?: almond | almonds
    Which Egyptian god of embalming has the head of a jackal?: Anubis
  hard:
    What is the name of Odin's eight-legged horse?: Sleipnir
    Which Korean king introduced the Hangul alphabet?: Sejong the Great | Sejong
    Which grain is traditionally used to make Ethiopian injera?: teff | tef
    Who is the sun goddess of Shinto?: Amaterasu
    Which spice is the lacy covering of the nutmeg seed?: mace
    Who deciphered Linear B?: Michael Ventris | Ventris
    Which of the Greek Muses presides over history?: Clio | Kleio
    Which grape is Barolo wine made from?: Nebbiolo
    Who is the wild man who becomes the companion of Gilgamesh?: Enkidu
