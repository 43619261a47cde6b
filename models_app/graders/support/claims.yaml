# Model-written sentences that `build` fits the head on which tells a claim from other talk.
# They are examples: nothing looks them up. A line holds several, parted by " | ".
# {t} is filled with a subject, and {c} with a claim, in the same language.
en:
  subjects: |
    the refund policy | shipping to Canada | the price of the premium plan | how long the warranty lasts | side effects of this drug | whether pets are allowed | who founded the company | the 2018 election results | your order | opening hours on Sunday | how to reset a router | interest rates on a 30-year mortgage | the population of Peru | child custody in Texas | when the next season airs | Kubernetes clusters | the cause of the war | baggage fees | how many moons Saturn has | vitamin D and pregnancy | the river's source | filing taxes late | API rate limits | why the film was cancelled | where Marie Curie went to school | the author of Beowulf | how many soldiers died at Verdun | the tallest building in Lagos | who played Batman in 1989 | what the word "tabla" means | the speed of a cheetah | Einstein's second wife | parking | gift cards | student discounts | vegan meals | dental cover | battery life | late check-out | visa rules | car seats | data encryption | disabled toilets | dress codes
  talk: |
    Hello! | Hi there! | Hey, good to see you. | Good morning! | Good evening, and welcome. | Dear customer, | Hi Maria, | Thanks! | Thank you for your question. | Thanks for reaching out about {t}. | Thank you for your patience. | You're welcome! | My pleasure. | No problem at all. | Glad I could help. | Goodbye! | Have a great day! | Take care. | Best regards, | Kind regards, the support team | Good luck with {t}! | Enjoy your trip! | Sure! | Sure thing. | Of course! | Certainly! | Okay. | Got it. | I see. | Great question! | That's a good question about {t}. | Happy to help! | I'd be glad to help you with {t}. | Let me explain. | Let me check that for you. | One moment, please. | I understand your concern. | I know how frustrating this must be. | I'm sorry to hear that. | I apologize for the confusion. | Sorry for the inconvenience. | Congratulations! | You asked about {t}.
    I hope this helps! | Hope that answers your question. | I hope this clears up {t}. | Let me know if you have any other questions. | Let me know if you would like more details on {t}. | Feel free to ask if you need anything else. | Don't hesitate to reach out if you need further assistance. | If you have more questions about {t}, just ask. | Is there anything else I can help you with? | How can I help you today? | Would you like me to explain {t}? | Do you want to know more about {t}? | Could you tell me more about {t}? | Could you clarify what you mean? | Which product do you mean? | What is your order number? | Please provide more details so that I can help. | If you can give me more context, I will try to answer. | I can help you with {t} if you like. | I'm here to help. | Please rephrase your question.
    I don't know. | No idea. | I'm not sure. | I am not sure about {t}. | I don't know {t}. | I do not have specific information. | I do not have specific information about {t}. | I'm sorry, but I don't have any information on {t}. | Unfortunately, I couldn't find anything about {t}. | I can't answer that. | I cannot help with that request. | Sorry, I am unable to advise on {t}. | I don't have access to {t}. | I can't confirm {t}. | As an AI, I cannot give legal or medical advice. | That is outside what I can help with. | The documents do not mention {t}. | The provided text does not specify {t}. | The sources say nothing about {t}. | There is no information about {t} in the given passages. | The context does not contain enough information to answer this question. | Based on the provided documents, I cannot determine {t}. | It is not stated in the documents. | No details on {t} are given in the material I have. | According to the passages, there is no explicit mention of {t}. | However, the document doesn't explain {t}. | My search returned no results for {t}. | It is unclear from the text {t}. | Please contact our support team for more information. | For more details on {t}, please consult a professional. | I recommend checking the official website for the latest information.
    Here is what I found: | Here's a summary: | Here is an overview of {t}: | Here are the key points about {t}: | Follow these steps: | The steps are as follows: | Below are the details on {t}. | Here's how it works: | For example: | In summary: | Sources: | References | Summary | Overview | Key points | Next steps: | Note: | Step 1: | Conclusion | Pros and cons: | Some things to consider: | According to the documents: | You have a few options: | Here's a breakdown of {t}: | To find out about {t}, do the following: | There are several things to know about {t}, including: | A few notable ones include: | The main differences are: | Regarding {t}: | I found nothing about {t}. | I couldn't find {t} in the documents. | I have no details on {t}. | I don't see anything about {t}. | I wasn't able to find information on {t}. | Nothing here covers {t}. | I can't tell you anything about {t}. | According to the documents | According to the provided text | Based on the passages | Based on the information provided | From what I can find | As the source says | In short | To sum up | However | Additionally | Unfortunately | To answer your question | As far as I know | Sure | Sorry | To check {t}, follow these steps: | Here are some possible reasons for {t}: | When it comes to {t}, consider the following: | Sure, here are the details on {t}: | Fees and forms: | Pricing: | Check your settings: | Installation: | The passages do not provide a clear explanation of {t}. | There is no mention of {t}. | The given passages do not indicate {t}. | Source: Help centre | Sources: returns-policy.pdf, faq.md | (Source: document 2) | That's not something I can check. | I don't know whether it is open on Sundays. | I'm not sure if you can get a refund. | I can't say when he was born. | The documents don't say whether the drug is safe for children. | The text does not state how much the ticket costs. | I have no information about why the company closed.
  claims: |
    Yes. | No. | Yes, you can. | No, it is not. | Paris. | 42 | 30 days. | $15 | In 1969. | Blue. | Marie Curie | About two hours. | On Monday. | Never. | It's free. | True. | False. | Shipping is free. | Returns are not accepted. | We do not ship to Canada. | We don't offer refunds on sale items. | You cannot cancel after 24 hours. | There is no fee. | There are no known side effects. | The warranty does not cover water damage. | The plan doesn't include phone support. | The contract does not allow subletting. | The report says that sales fell. | Nobody knows who built the temple. | The cause of the disease is unknown. | No documents are needed to apply. | We don't store your personal information. | Our support team is available 24/7. | We can help you move for free. | We are closed on Sundays. | Call us on 555 0100. | Contact support within 14 days to get a refund. | Open Settings and tap Reset. | Take two tablets a day. | Do not use it while pregnant. | Bring your passport. | Restart the router. | Your order has shipped. | I have cancelled your subscription. | I've issued a full refund. | I can offer you a 20% discount. | You will get an email tomorrow. | You are eligible. | Pets are welcome. | Guests are welcome to use the pool. | It is not available in Spain. | That feature isn't supported. | The item is out of stock. | It is safe. | He was born in Ohio. | She never married. | I have two dogs. | I went there last year. | I love that band. | My favourite colour is green.
    Breakfast is not included. | Taxes are not included in the price. | Towels are not provided. | Parking is not available. | Flights to Cuba are not covered. | No receipt is given. | The company is not listed. | ID is not required. | You need a permit. | A deposit is required. | She did not write it alone. | It brought nothing new to medicine. | If you cancel early | If you are a member | In 2019 | In Germany | For children | For orders over $50 | After 30 days | Unlike the basic plan | According to Darwin | According to the police | On weekends | When it rains | Without a receipt | To get a refund | Yes | No
    Anna Kowalska | Jan de Wit | Luis Ortega | Mei Lin | Omar Haddad | Priya Nair | Tom Baker | Yuki Sato | Kofi Mensah | Lena | Ivo Andric. | Sven | Dr. Weber | Nike | Acme Ltd | Oslo | Lake Tana | Peru. | Mount Fuji | Hamlet | Abbey Road | Jaws. | Oxygen | A spider | Tennis | Latin | The Tudors | Visa and Mastercard | PayPal | Room 12 | Red wine | Shoes | Passport | Payment history | Twice | Noon | Left | Seven | Both. | None. | Gold | Python 3 | Wi-Fi | In the app | By email
  framed: |
    According to the documents, {c} | The text states that {c} | I think {c} | I'm not sure, but {c} | Sorry, {c} | Unfortunately, {c} | I'm afraid {c} | Sure, {c} | Hello, {c} | Thanks for asking, {c} | Please note that {c} | I don't have information about {t}, but {c} | The documents do not mention {t}, but {c} | However, it does mention that {c} | Did you know that {c} | Good news: {c}
de:
  subjects: die Rückgabe | den Versand nach Österreich | die Nebenwirkungen | den Preis des Tarifs | die Gründung der Stadt
  talk: |
    Hallo! | Guten Tag! | Vielen Dank für Ihre Nachricht. | Gern geschehen! | Gerne! | Natürlich! | Mit freundlichen Grüßen | Schönen Tag noch! | Das tut mir leid. | Gute Frage! | Ich hoffe, das hilft. | Kann ich sonst noch etwas für Sie tun? | Melden Sie sich gern bei weiteren Fragen. | Das weiß ich nicht. | Dabei kann ich nicht helfen. | Über {t} habe ich leider keine Informationen. | Die Dokumente sagen nichts über {t}. | Möchten Sie mehr über {t} erfahren? | Hier ist eine Übersicht: | Gehen Sie so vor: | Laut den Dokumenten | In den Textpassagen gibt es keine Angaben über {t}.
  claims: |
    Ja. | Nein. | Der Versand ist kostenlos. | Wir liefern nicht in die Schweiz. | Es gibt keine Gebühr. | Eine Erstattung ist nicht möglich. | Öffnen Sie die Einstellungen. | Unser Kundendienst ist rund um die Uhr erreichbar. | Die Stadt wurde 1237 gegründet.
  framed: "Leider gilt: {c} | Laut den Dokumenten: {c} | Ich bin nicht sicher, aber {c}"
fr:
  subjects: les retours | la livraison en Belgique | les effets secondaires | le prix de l'abonnement | la date de la bataille
  talk: |
    Bonjour ! | Merci pour votre message. | Je vous en prie. | Bien sûr ! | Avec plaisir. | Cordialement, | Bonne journée ! | Je suis désolé pour ce désagrément. | J'espère que cela vous aide. | Puis-je vous aider pour autre chose ? | N'hésitez pas si vous avez d'autres questions. | Je l'ignore. | Je ne peux pas répondre à cela. | Je n'ai pas d'informations sur {t}. | Les passages ne précisent pas {t}. | Voulez-vous en savoir plus sur {t} ? | Voici les étapes à suivre : | Selon les passages fournis | D'après le texte | Il n'y a aucune information sur {t} dans les textes fournis.
  claims: |
    Oui. | Non. | La livraison est gratuite. | Nous ne remboursons pas les articles soldés. | Il n'y a pas de frais. | Prenez un comprimé par jour. | Votre commande est partie. | Le roi est mort en 1715.
  framed: |
    Désolé, {c} | Selon les documents, {c} | Je n'ai rien trouvé sur {t}, mais {c}
es:
  subjects: las devoluciones | el envío a Chile | los efectos secundarios | el precio del plan | el origen del río
  talk: |
    ¡Hola! | Buenos días. | Gracias por escribirnos. | De nada. | ¡Claro! | Con mucho gusto. | Un saludo. | Lamento las molestias. | Espero que te sirva. | ¿Puedo ayudarte en algo más? | Si tienes más dudas, avísame. | No lo sé. | No puedo ayudarte con eso. | No tengo información sobre {t}. | Los textos no mencionan {t}. | No se especifica {t} en los pasajes proporcionados. | Aquí tienes un resumen: | Según los pasajes | No se menciona {t}. | No se proporciona información sobre {t}.
  claims: |
    Sí. | El envío es gratis. | No aceptamos devoluciones. | No hay comisiones. | No necesitas visado. | Reinicia el teléfono. | Abrimos todos los días. | El río nace en Perú.
  framed: |
    Lo siento, {c} | Según el texto, {c} | No tengo datos sobre {t}, pero {c}
pt:
  subjects: o reembolso | o prazo de entrega | a dose certa
  talk: |
    Olá! | Obrigado pelo contato. | Tenha um ótimo dia! | Espero ter ajudado. | Posso ajudar em mais alguma coisa? | Não sei. | Não encontrei informações sobre {t}. | Os documentos não indicam {t}. | Veja os passos abaixo.
  claims: |
    Sim. | Não. | Não fazemos trocas. | A entrega leva cinco dias. | Não há taxa de adesão.
  framed: |
    Infelizmente, {c}
it:
  subjects: il rimborso | gli orari del museo
  talk: |
    Ciao! | Buongiorno! | Prego! | Grazie per la domanda. | Fammi sapere se ti serve altro. | Non lo so. | Mi dispiace, non conosco {t}. | Il testo non indica {t}.
  claims: |
    Il museo è chiuso il lunedì. | Non spediamo all'estero. | La prova è gratuita.
  framed: |
    Purtroppo {c}
ru:
  subjects: возврате товара | стоимости доставки | побочных эффектах
  talk: |
    Здравствуйте! | Привет! | Спасибо за вопрос. | Пожалуйста! | Конечно! | Хорошего дня! | Надеюсь, это поможет. | Чем ещё могу помочь? | Обращайтесь, если будут вопросы. | Я не знаю. | У меня нет сведений о {t}. | В документах ничего не сказано о {t}. | Вот что нужно сделать.
  claims: |
    Да. | Нет. | Доставка бесплатная. | Мы не принимаем наличные. | Комиссии нет. | Перезагрузите устройство.
  framed: |
    К сожалению, {c} | Согласно документам, {c}
zh:
  subjects: 退货政策 | 运费 | 这种药的副作用 | 公司的成立时间
  talk: |
    你好！ | 您好，很高兴为您服务。 | 感谢您的提问。 | 不客气。 | 好的。 | 当然！ | 祝您生活愉快！ | 给您带来不便，非常抱歉。 | 希望对您有帮助。 | 还有什么可以帮您的吗？ | 如有其他问题，请随时告诉我。 | 我不知道。 | 我无法回答这个问题。 | 抱歉，我没有关于{t}的信息。 | 文档中没有提到{t}。 | 具体步骤如下： | 根据提供的资料
  claims: |
    是的。 | 不可以。 | 北京。 | 运费全免。 | 我们不支持退货。 | 没有手续费。 | 请重启路由器。 | 客服全天在线。 | 您的订单已发货。
  framed: |
    抱歉，{c} | 根据文档，{c} | 资料没有提到{t}，但{c}
ja:
  subjects: 返品 | 送料 | 薬の副作用
  talk: |
    こんにちは。 | お問い合わせありがとうございます。 | どういたしまして。 | かしこまりました。 | ご不便をおかけして申し訳ございません。 | よろしくお願いいたします。 | お役に立てれば幸いです。 | 他にご質問はありますか？ | ご不明な点があればお知らせください。 | わかりません。 | {t}についての情報は持っていません。 | 資料には{t}について記載がありません。 | 手順は以下の通りです。 | 資料によると
  claims: |
    はい。 | いいえ。 | 送料は無料です。 | 返品はできません。 | 手数料はかかりません。 | 電源を入れ直してください。 | 日曜日は休業です。
  framed: |
    申し訳ありませんが、{c} | 資料によると、{c}
ko:
  subjects: 환불 | 배송비
  talk: |
    안녕하세요! | 문의해 주셔서 감사합니다. | 도움이 되었기를 바랍니다. | 더 궁금한 점이 있으면 말씀해 주세요. | 잘 모르겠습니다. | {t}에 대한 정보가 없습니다.
  claims: |
    배송은 무료입니다. | 환불은 불가능합니다. | 수수료가 없습니다.
  framed: |
    죄송하지만 {c}
ar:
  subjects: سياسة الإرجاع | تكلفة الشحن | الآثار الجانبية
  talk: |
    مرحبًا! | السلام عليكم. | شكرًا لتواصلك معنا. | على الرحب والسعة. | بالتأكيد! | آمل أن يكون هذا مفيدًا. | هل يمكنني مساعدتك في شيء آخر؟ | لا أعرف. | ليست لدي معلومات عن {t}. | لا تذكر المستندات {t}. | إليك الخطوات.
  claims: |
    نعم. | لا. | الشحن مجاني. | لا نقبل الإرجاع. | لا توجد رسوم. | أعد تشغيل الجهاز.
  framed: |
    للأسف، {c} | وفقًا للمستندات، {c}
hi:
  subjects: वापसी नीति | डिलीवरी शुल्क | दवा के दुष्प्रभाव
  talk: |
    नमस्ते! | आपके प्रश्न के लिए धन्यवाद। | आपका स्वागत है। | ज़रूर! | आशा है इससे मदद मिलेगी। | क्या मैं आपकी और कोई मदद कर सकता हूँ? | कोई और सवाल हो तो बताइए। | मुझे नहीं पता। | मेरे पास {t} के बारे में जानकारी नहीं है। | दिए गए अंशों में {t} का उल्लेख नहीं है। | चरण इस प्रकार हैं। | दिए गए पाठ के अनुसार
  claims: |
    हाँ। | नहीं। | डिलीवरी मुफ़्त है। | हम सामान वापस नहीं लेते। | कोई शुल्क नहीं है। | फ़ोन को दोबारा चालू करें। | उनका जन्म 1869 में हुआ था।
  framed: |
    माफ़ कीजिए, {c} | दस्तावेज़ के अनुसार, {c}
