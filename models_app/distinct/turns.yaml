# Model-written examples of what people say to a bot. The pipeline fits on them when it starts, so
# that it works with any encoder.

kind:
  # Questions and requests to the bot about itself.
  personal: [
    "tell me your name", "how old are you", "where are you from", "do you like music", "what do you do for fun",
    "Describe your ideal weekend.", "Name your favourite film.", "Your job?", "Any pets?", "Are you married?",
    "I love jazz. What about you, what music do you like?", "My favourite city is Rome, and yours?",
    "I have two cats, do you have any pets?", "Who made you?", "What can you do?", "Do you like horses?",
    "What time do you have lunch?", "Why do you like winter?", "Have you ever been to Spain?", "Who are you?",
    "Name the city you love most.", "Give me your age.",
    "Am I chatting with a human?", "Is this a bot that I am writing to?", "Tell me about your hobbies.",
    "Quel âge as-tu ?", "Dis-moi où tu habites.", "Tu aimes le sport ?", "Wie heißt du?", "was isst du am liebsten",
    "Erzähl mir von deiner Familie.", "¿Dónde vives?", "Dime cuál es tu libro favorito.", "tienes hermanos",
    "Che lavoro fai?", "Você gosta de café?", "Сколько тебе лет?", "расскажи, где ты живёшь", "你叫什么名字",
    "你喜欢什么运动？", "趣味は何ですか。", "好きな色を教えてください。", "어디에 살아요?", "ما هو طعامك المفضل؟",
    "आप क्या काम करते हैं?", "Kaç yaşındasın?", "Πού μένεις;",
  ]

  # Questions and requests about anything else.
  factual: [
    "what is the capital of kenya", "who wrote hamlet", "how do i reset my password", "when does the shop open",
    "Explain how vaccines work.", "Name the author of Emma.", "Give the number of states.",
    "List the planets in order.", "Give me a recipe for pancakes.",
    "Tell me the population of Norway.", "Recommend a good hotel in Lisbon.", "Please cancel my subscription.",
    "How much does shipping cost?", "Can I return a sale item?", "Is the museum open on Sundays?",
    "Why is the sea salty?", "Who directed Jaws?", "How tall is Mount Fuji?", "Where is my order?",
    "Do you ship to Canada?", "What is your refund policy?", "Do you accept credit cards?", "What is 12 times 8?",
    "Can you tell me when the war ended?", "Do you know who painted the Mona Lisa?", "What is DNA?",
    "My laptop is slow. How can I speed it up?", "Is it safe to eat raw eggs?", "How long does it take to boil rice?",
    "I need to know the price of the premium plan.", "Which is the longest river?", "What time is it in Tokyo?",
    "Quelle est la capitale du Maroc ?", "Explique-moi la photosynthèse.", "comment changer mon mot de passe",
    "Wer hat das Telefon erfunden?", "Nenne mir den höchsten Berg Europas.", "Wie lange dauert die Lieferung?",
    "¿Cuánto cuesta el envío?", "Dime quién ganó el mundial de 2010.", "Quando è nato Dante?",
    "Como cancelo minha assinatura?", "Кто написал «Войну и мир»?", "как вернуть товар", "地球离太阳有多远",
    "请介绍一下退货政策。", "怎么修改收货地址？", "日本で一番高い山は何ですか。", "営業時間を教えてください。",
    "배송은 얼마나 걸리나요?", "ما هي عاصمة اليابان؟", "ताजमहल किसने बनवाया?", "Kargo ücreti ne kadar?",
    "ร้านเปิดกี่โมง",
  ]

  # Questions that mean something else in each chat.
  follow_ups: [
    "And you?", "What about you?", "How about yourself?", "You?", "Do you?", "Have you?", "Are you?", "Why?",
    "Why not?", "Really?", "What?", "How so?", "Which one?", "Who?", "When?", "Where?", "And yours?", "Are you sure?",
    "Who directed it?", "Did you like it?", "Have you seen it?", "What is it about?", "How old is he?",
    "Where is she from?", "What do they do?", "Is that true?", "How much is it?", "What do you mean?",
    "When was that?", "Who was in it?", "Is it good?", "Why is that?", "What else?", "What happened then?",
    "Tell me more.", "Can you explain that?", "What about the other one?", "Do you like him?", "What's her name?",
    "Et toi ?", "Pourquoi ?", "Qui l'a écrit ?", "C'est vrai ?", "Und du?", "Warum nicht?", "Wie alt ist sie?",
    "Was kostet das?", "¿Y tú?", "¿En serio?", "¿Te gustó?", "¿Quién lo hizo?", "E tu?", "E você?", "А ты?", "Почему?",
    "Сколько это стоит?", "你呢？", "为什么？", "他是谁？", "あなたは？", "本当ですか？", "それはいつですか？", "왜요?",
    "وأنت؟", "और आप?", "Ya sen?",
  ]

  # Turns that ask nothing.
  statements: [
    "Nice weather today.", "Hello!", "Hi there", "Thanks, that helps.", "ok", "Goodbye.", "Me too.", "Yes.", "No, I haven't.",
    "I love that film.", "My favorite color is green.", "I live in Leeds.", "I'm 34 years old.", "That's interesting.",
    "I have two dogs and a cat.", "I work as a nurse.", "lol that is funny", "i went to the game last night",
    "The Beatles were a great band.", "Paris is the capital of France.", "He was amazing in that role.",
    "I think they will win this year.", "I don't really like sports.", "You are very helpful.", "That is wrong.",
    "What a great song!", "I know what you mean.", "It came out in 1994.", "My order arrived yesterday.",
    "I have never seen it.", "You should watch it sometime.", "Star Wars is my favorite movie.", "I like pizza",
    "They have a good defense but the offense is weak.", "I listen to a lot of rock music.", "I don't know.",
    "My favourite part was the chase across the roofs.", "He coached the team for six years.", "It is called Blue Train.",
    "The director is the same as for the first one.", "Back in the eighties, I think.", "She has recorded twelve albums.",
    "Of course it does.", "Not really, most of them are too slow.", "Elvis, hands down", "The cats.", "There are only a few.",
    "I hope they make a sequel.", "We should go shopping for new boots.", "No, her brother wrote that one.",
    "They used real cars for the stunts.", "The villain dies at the end of the second book.", "Maybe he should retire",
    "It was their first time in the final.", "A grey coat, jeans and a scarf.", "I heard the tour was cancelled.",
    "Some universities care only about money.", "It was scary when I was a kid.", "They could stop it but they won't.",
    "I will look into that, thanks.", "Yes, and the soundtrack is even better.", "The store is next to the station.",
    "Il a joué dans trois films.", "Die Mannschaft hat gestern verloren.", "La tienda cierra a las ocho.",
    "Этот фильм вышел давно.", "他是一位很有名的歌手。", "その店は駅の近くにあります。",
    "Il fait beau aujourd'hui.", "Merci beaucoup.", "J'adore le cinéma.", "Guten Morgen!", "Ich wohne in Bonn.",
    "Das ist eine gute Idee.", "Hola.", "Me gusta mucho el fútbol.", "Ayer fui al mercado.", "Va bene, grazie.",
    "Eu tenho dois filhos.", "Привет!", "Я люблю читать книги.", "今天天气很好。", "谢谢你。", "我喜欢吃面条。",
    "こんにちは。", "昨日映画を見ました。", "감사합니다.", "أنا أعيش في القاهرة.", "मुझे क्रिकेट पसंद है।", "Teşekkürler.",
  ]

# What a question asks for. The subjects recur, so that only the asking tells the lists apart.
wants:
  person: [
    "Who designed the bridge?", "Who founded the company?", "Who is your teacher?", "Who sang this song?",
    "Who sent the parcel?", "By whom was the book written?", "Which person led the army?", "Who cooks your lunch?",
    "What is your teacher's name?", "Name the singer of this song.", "Qui a fondé l'entreprise ?", "这本书是谁写的？",
  ]
  time: [
    "When was the bridge designed?", "In what year was the company founded?", "When do you see your teacher?",
    "When did this song come out?", "What day was the parcel sent?", "When was the book written?",
    "On what date did the army leave?", "What time do you cook lunch?", "Wann wurde die Firma gegründet?",
    "Когда была написана книга?",
  ]
  place: [
    "Where is the bridge?", "In which city was the company founded?", "Where does your teacher live?",
    "Where was this song recorded?", "What address was the parcel sent to?", "Which country is the book set in?",
    "Where did the army go?", "Where do you have lunch?", "¿Dónde está el puente?", "会社はどこにありますか？",
  ]
  amount: [
    "How long is the bridge?", "How many people work at the company?", "How old is your teacher?",
    "What is the length of this song?", "How much does the parcel cost?", "What is the price of the book?",
    "What was the size of the army?", "How much do you eat for lunch?", "What is the teacher's age?",
    "Combien coûte le livre ?", "这座桥有多高？",
  ]
  reason: [
    "Why was the bridge designed?", "For what reason was the company founded?", "Why do you like your teacher?",
    "What makes this song popular?", "How come the parcel is late?", "Why was the book written?",
    "What caused the army to leave?", "Why do you skip lunch?", "Warum ist das Paket verspätet?",
  ]
  yes_or_no: [
    "Is the bridge open?", "Does the company still exist?", "Do you have a teacher?", "Do you like this song?",
    "Has the parcel been sent?", "Have you read the book?", "Did the army win?", "Can you cook lunch?",
    "Are you a teacher?", "Have you got a car?", "¿Tienes un profesor?", "你喜欢这首歌吗？",
  ]
  thing: [
    "What is the bridge made of?", "What does the company sell?", "What does your teacher teach?",
    "Which song do you like best?", "What is in the parcel?", "What is your favorite book?",
    "Which weapons did the army use?", "What do you have for lunch?", "How do I send a parcel?",
    "Tell me which car you drive.", "Quel est ton livre préféré ?", "Что ты ешь на обед?",
  ]
