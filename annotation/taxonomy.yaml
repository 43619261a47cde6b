# The names are Table 1 of Rodríguez-Cantelar et al. (2023). The descriptions are Sayso's.
animals:
  description: Pets, wildlife and animal species
  subtopics: [cats, dogs, pets]
art:
  description: Painting, drawing, sculpture, architecture and the stage
  subtopics: [ballet, cinema, museum, painting, theater]
books:
  description: Reading, novels, poetry and their authors
  subtopics: [author, genre, Harry Potter, plot, title]
education:
  description: School, university, studying and history
  subtopics: [history, mark, professor, school, subject, university]
family:
  description: Parents, children, relatives, marriage and friends
  subtopics: [parents, friends, relatives, marriage, children]
fashion:
  description: Clothes, style, beauty and accessories
  subtopics: [catwalk, clothes, design, dress, footwear, jewel, model]
finance:
  description: Money, banking, business and investing
  subtopics: [benefits, bitcoins, buy, finances, investment, sell, stock market, taxes]
food:
  description: Eating, drinking, cooking and restaurants
  subtopics: [drinks, fish, healthy, meal, meat, vegetables, dessert]
movies:
  description: Films, television series and actors
  subtopics: [actor, director, genre, plot, synopsis, title]
music:
  description: Songs, albums, musicians and concerts
  subtopics: [band, dance, genre, lyrics, rhythm, singer, song]
news:
  description: Current events, politics, social issues and the media
  subtopics: [exclusive, fake news, interview, press, trending]
photography:
  description: Taking photographs, and cameras
  subtopics: [camera, lens, light, optics, zoom]
science:
  description: The natural sciences, mathematics and technology
  subtopics: [math, nature, physics, robots, space]
sports:
  description: Sports, teams, athletes and working out
  subtopics: [baseball, basketball, coach, exercise, football, player, soccer, tennis]
vehicle:
  description: Cars, driving and other means of transport
  subtopics: [bike, boat, car, failure, fuel, parts, plane, public transport, speed]
video games:
  description: Video games, gaming and consoles
  subtopics: [arcade, computer, console, Nintendo, PlayStation, Xbox]
weather:
  description: The weather and its forecast
  subtopics: [cloudy, cold, hot, raining, sunny]
other:
  description: Small talk, commands, chores and whatever fits no topic
