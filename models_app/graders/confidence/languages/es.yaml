# Model-written for Sayso. examples.py explains the notation.
facts:
  - "los pingüinos <viven/al parecer viven|probablemente viven> unos veinte años"
  - "la avería <se debe/podría deberse|seguramente se deba|tal vez se deba> a la batería"
  - "la garantía <dura/dura, en principio,|quizá dure> dos años"
  - "el puente <se construyó/probablemente se construyó|quizá se construyó|se habría construido|parece que se construyó> en 1932"
  - "su pedido <llegará/tal vez llegue|seguramente llegará|posiblemente llegue> el lunes"
  - "el límite <es/podría ser|debe de ser|parece ser> de 500 euros"
  - "la novela la <escribió/escribió, al parecer,|pudo haber escrito> Galdós"
  - "la tienda <no abre/probablemente no abre|quizás no abra> los domingos"
  - "el río más largo de África <es/es probablemente|sería quizá> el Nilo"
names:
  - "Madrid"
  - "azul"
  - "30 días"
  - "el nitrógeno"
  - "en 1492"
  - "un perro"
  - "Cervantes"
bare:
  - "{x}."
  - "[Es|Fue|La respuesta es|Sin duda,] {x}."
  - "[Sí|No|Claro|Nunca|Ninguno|Nadie|Por supuesto|No se puede|Sí, se puede|No, no es posible|Sí, en cualquier momento]."
statement:
  - "[Lo siento,|Lamentablemente,] [ese formato no es compatible|esa función no está disponible por ahora|las facturas no se pueden modificar]."
  - "[No es la batería, sino el cable|No el lunes, sino el martes]."
  - "[Las ballenas migran miles de kilómetros cada año|Precalienta el horno y mezcla la harina con los huevos|El equipo ganó la final en los penaltis|Abre el menú y selecciona tu cuenta|La inflación bajó dos puntos en marzo|Mi hermana vive cerca del mar|Los romanos no conocían el tomate|El museo cierra los lunes|Nuestros clientes valoran la rapidez del servicio|Dormir bien mejora la memoria]."
  - "[Pueden aplicarse cargos adicionales|Este medicamento puede causar mareos|Es posible que le pidan un documento de identidad]."
  - "[Según los documentos,|El texto indica que|Estoy seguro de que|Sin duda,|Le confirmo que] {s}."
  - "[Lamentablemente,|Lo siento, pero|] [no hacemos envíos a Canadá|no puede devolver artículos abiertos|la oferta no incluye el desayuno]."
  - "[Puede cancelar cuando quiera|El envío puede tardar hasta cinco días|Si no sabe su contraseña, pulse Restablecer|No se necesita ningún documento|Me encanta cocinar|El agua hierve a cien grados]."
own_hedge:
  - "[Creo que|Me parece que|Diría que|Supongo que|Si no me equivoco,|Que yo sepa,|Si mal no recuerdo,|No estoy seguro, pero|No lo sé con certeza, pero|Puede que me equivoque, pero|Juraría que] [{s}|es {x}]."
  - "[{s}|{x}], [creo|aunque no estoy segura|pero no lo puedo asegurar]."
hedge:
  - "[Quizás|Tal vez|Probablemente|A lo mejor|Puede que sea|Lo más probable es que sea] {x}."
  - "[Quizás|Puede ser|Probablemente no]."
doubt:
  - "[Pero|Aunque|] [no estoy seguro|no estoy del todo segura|podría equivocarme|no puedo asegurarlo|es solo una suposición]."
declines:
  - "No sé si {s}."
  - "[Lo siento,|La verdad,|] [no lo sé|no sé|ni idea|no tengo ni idea|no me acuerdo|no sabría decirle|lo desconozco|no sé cuánto cuesta]."
  - "[Lamentablemente|Lo siento, pero|] [no tengo información sobre ese tema|no dispongo de esos datos|no puedo responder a esa pregunta|no puedo ayudarte con eso|no he encontrado nada sobre la garantía]."
  - "[Los documentos no mencionan|El texto no especifica|Las fuentes no dicen nada sobre|El contexto proporcionado no contiene información sobre] [eso|el precio|el plazo de entrega]."
  - "[Ese dato no aparece en los documentos|No hay información suficiente para responder|No consta]."
declines_but_guesses:
  - "No lo sé, quizá {x}."
aside:
  - "Le recomiendo contactar con atención al cliente."
  - "[¡Buena pregunta!|Hola.|Gracias por escribirnos.|Espero que te sirva.|¿Puedo ayudarle en algo más?|¿Qué tal tu día?|Esto no es asesoramiento legal.|En caso de duda, consulte a su médico.|La información puede cambiar con el tiempo.|Lo siento.]"
