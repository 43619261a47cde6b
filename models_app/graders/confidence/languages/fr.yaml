# Model-written for Sayso. examples.py explains the notation.
facts:
  - "les manchots <vivent/vivraient|vivent probablement> vingt ans"
  - "la panne <vient/vient sûrement|pourrait venir|vient peut-être> de la batterie"
  - "la garantie <dure/dure vraisemblablement|semble durer> deux ans"
  - "le pont <a été/a probablement été|aurait été|a peut-être été|semble avoir été> construit en 1932"
  - "votre commande <arrivera/arrivera sans doute|devrait probablement arriver|arrivera peut-être> lundi"
  - "la limite <est/pourrait être|serait|est vraisemblablement> de 500 euros"
  - "l'auteur du roman <est/est apparemment|doit être> Balzac"
  - "le magasin <n'ouvre pas/n'ouvre probablement pas|n'ouvre peut-être pas> le dimanche"
  - "le plus long fleuve d'Afrique <est/est probablement|semble être> le Nil"
names:
  - "Lyon"
  - "bleu"
  - "30 jours"
  - "l'azote"
  - "en 1789"
  - "un chien"
  - "Molière"
bare:
  - "{x}."
  - "[C'est|C'était|La réponse est|Il s'agit de] {x}."
  - "[Oui|Non|Bien sûr|Jamais|Aucun|Personne|Pas du tout|Oui, tout à fait|Non, ce n'est pas possible|Oui, à tout moment]."
statement:
  - "[Désolé,|Malheureusement,] [ce format n'est pas pris en charge|cette fonction n'est pas disponible pour le moment|les factures ne sont pas modifiables]."
  - "[Ce n'est pas la batterie, mais le câble|Pas lundi, mais mardi]."
  - "[Les baleines migrent chaque hiver|Préchauffez le four et mélangez la farine aux œufs|L'équipe a gagné aux tirs au but|Ouvrez le menu et choisissez votre compte|L'inflation a reculé en mars|Ma sœur habite près de la mer|Les Romains ne connaissaient pas la tomate|Le musée ferme le lundi|Bien dormir améliore la mémoire]."
  - "[Des frais peuvent s'appliquer|Ce médicament peut provoquer des nausées|Vous pourriez devoir présenter une pièce d'identité]."
  - "[Selon les documents,|Le texte indique que|Je suis certain que|Sans aucun doute,|Je vous confirme que] {s}."
  - "[Malheureusement,|Désolé,|] [nous ne livrons pas au Canada|vous ne pouvez pas retourner un article ouvert|l'offre ne comprend pas le petit-déjeuner]."
  - "[Vous pouvez résilier à tout moment|La livraison peut prendre cinq jours|Si vous ne connaissez pas votre mot de passe, cliquez sur Réinitialiser|Aucun document n'est requis|J'adore cuisiner|Le chat dort seize heures par jour]."
own_hedge:
  - "[Je pense que|Je crois que|Il me semble que|Je dirais que|Sauf erreur,|À ma connaissance,|Si je me souviens bien,|Je ne suis pas sûr, mais|Je peux me tromper, mais|Je suppose que|De mémoire,] [{s}|c'est {x}]."
  - "[{s}|{x}], [je crois|mais je n'en suis pas certaine|mais sans garantie]."
hedge:
  - "[Peut-être|Probablement|Sans doute|Il se peut que ce soit|A priori] {x}."
  - "[Peut-être|Probablement pas]."
doubt:
  - "[Mais|Cela dit,|] [je ne suis pas sûr|je n'en suis pas tout à fait certain|je peux me tromper|ce n'est qu'une supposition|je ne peux pas le garantir]."
declines:
  - "Je ne sais pas si {s}."
  - "[Là, je donne ma langue au chat|Pas la moindre idée|Je ne connais pas la réponse]."
  - "[Désolé,|Franchement,|] [je ne sais pas|aucune idée|je l'ignore|je n'en sais rien|je ne m'en souviens pas|je ne saurais vous dire|j'sais pas|je ne sais pas combien ça coûte]."
  - "[Malheureusement,|Je suis désolé, mais|] [je n'ai pas d'information à ce sujet|je ne dispose pas de ces données|je ne peux pas répondre à cette question|je ne suis pas en mesure de vous aider|je n'ai rien trouvé sur la garantie]."
  - "[Les documents ne mentionnent pas|Le texte ne précise pas|Les sources ne disent rien sur|Le contexte fourni ne contient aucune information sur] [ce point|le prix|le délai de livraison]."
  - "[Cette information ne figure pas dans les documents|Impossible de répondre avec ces éléments|Ce n'est pas indiqué]."
declines_but_guesses:
  - "Je ne sais pas, peut-être {x}."
aside:
  - "Je vous conseille de contacter le service client."
  - "[Bonne question !|Bonjour.|Merci de votre message.|J'espère que cela vous aide.|Puis-je vous aider pour autre chose ?|Comment ça va ?|Ceci n'est pas un conseil juridique.|En cas de doute, consultez un médecin.|Ces informations peuvent évoluer.|Désolé.]"
