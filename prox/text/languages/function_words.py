"""Articles, pronouns, prepositions, conjunctions and auxiliaries.

They are stop words. Many are also spelled like a noun, such as French "son", "pas" and "est".
"""

from functools import cache

FUNCTION_WORDS = {
    "en": """
        a an the this that these those some any each every either neither no all both such another
        other i me my mine we us our ours you your yours he him his she her hers it its they them
        their theirs one oneself myself yourself himself herself itself ourselves themselves thou
        thee thy who whom whose which what when where why how whether there here
        about above across after against along among around as at before behind below between beyond
        by down during for from in into of off on onto out over per since through to toward towards
        under until up upon via with within without
        and or but nor so if than then though although because while unless also not only very too
        just more most
        be am is are was were been being have has had having do does did doing done
        can could may might must shall should will would
        s t d ll m re ve n don doesn didn isn aren wasn weren e g etc esp
    """,
    "fr": """
        le la les l un une des du de d au aux ce cet cette ces c ç ceci cela ça celui celle ceux
        celles mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs je j tu il elle on
        nous vous ils elles me m te t se s moi toi lui soi eux y en qui que qu quoi dont où quel
        quelle quels quelles lequel laquelle lesquels lesquelles chaque quelque quelques tout
        toute tous toutes autre autres même mêmes tel telle aucun aucune à dans par pour sur sous
        avec sans chez vers entre contre avant après depuis pendant selon jusqu jusque dès et ou
        mais donc or ni car si comme quand lorsque lorsqu parce puis ne n pas non plus moins très
        aussi ainsi alors encore déjà ici là être suis es est sommes êtes sont étais était étaient
        été étant fut sera seront serait soit soient avoir ai as a avons avez ont avait avaient eu
        ayant aura auront aurait ait peut peuvent pouvoir doit doivent devoir etc
    """,
    "es": """
        el la los las lo un una uno unos unas al del este esta esto estos estas ese esa eso esos
        esas aquel aquella mi mis tu tus su sus nuestro nuestra nuestros nuestras yo tú él ella
        ello ellos ellas nosotros usted ustedes me te se nos os le les mí ti sí que qué quien
        quién quienes cual cuál cuales cuyo cuya donde dónde cuando cuándo como cómo cada todo
        toda todos todas otro otra otros otras mismo misma algún alguno alguna algunos algunas
        algo ningún ninguna tal a ante con contra de desde durante en entre hacia hasta para por
        según sin sobre tras y e o u ni pero sino si porque pues aunque mientras no más menos muy
        tan tanto también ya aún así aquí allí ser soy eres es somos son era eran fue fueron sido
        siendo sea sean será serán sería estar estoy está están estaba estaban haber he has ha
        hemos han hay había habían haya habrá habría puede pueden etc
    """,
    "it": """
        il lo la i gli le l un uno una di d a ad da in con su per tra fra del dello della dei degli
        delle dell al allo alla ai agli alle all dal dallo dalla dai dagli dalle dall nel nello
        nella nei negli nelle nell sul sullo sulla sui sugli sulle sull col questo questa questi
        queste quest quel quello quella quelli quelle quei ciò mio mia tuo tua suo sua suoi sue
        nostro nostra nostri vostro loro io tu lui lei egli esso essa essi noi voi mi ti si ci c vi
        ne me te sé che chi cui quale quali dove quando come ogni tutto tutta tutti tutte altro
        altra altri altre stesso stessa alcuni alcune tale senza contro dopo verso durante e ed o
        ma se perché però mentre né non più meno molto anche già ancora così qui là essere sono
        sei è siamo siete era erano fu sia siano sarà saranno sarebbe avere ho hai ha abbiamo
        hanno aveva avevano abbia avrà avrebbe può possono deve devono ecc
    """,
    "pt": """
        o a os as um uma uns umas de do da dos das em no na nos nas num numa ao à aos às por pelo
        pela pelos pelas para com sem sobre entre até desde contra este esta isto estes estas esse
        essa isso aquele aquela meu minha seu sua seus suas nosso nossa eu tu ele ela nós eles elas
        você me te se lhe lhes que quem qual onde quando como cada todo toda todos todas outro
        outra mesmo e ou mas nem porque não mais menos muito também já ainda ser sou é são era
        eram foi foram sido seja será estar está estão estava ter tem têm tinha há pode etc
    """,
    "de": """
        der die das den dem des ein eine einen einem einer eines kein keine dieser diese dieses
        diesen diesem mein dein sein seine seinen seiner ihr ihre ihren ihrer unser ich du er sie
        es wir man mich mir dich dir sich ihn ihm uns euch ihnen wer was wo wann wie welche jeder
        alle an am auf aus bei beim bis durch für gegen in im ins mit nach ohne über um unter von
        vom vor zu zum zur zwischen und oder aber denn dass weil wenn als ob nicht auch nur noch
        schon sehr so da hier bin bist ist sind war waren gewesen haben habe hat hatte hatten
        werden wird wurde wurden worden kann können muss müssen soll will usw
    """,
    "nl": """
        de het een geen deze dit die dat mijn jouw zijn haar ons onze hun ik je jij u hij zij ze
        we wij men me mij hem hen zich wie wat waar wanneer hoe welke elk alle aan bij door in met
        na naar om onder op over te tegen tot tussen uit van voor zonder en of maar want omdat als
        dan niet ook nog al zeer zo er hier daar ben is was waren geweest hebben heb heeft had
        hadden worden wordt werd werden kan kunnen moet zal zullen zou enz
    """,
}


@cache
def get_function_words(language: str) -> frozenset[str]:
    """Return the function words for a language code, or an empty set if it has no list."""
    return frozenset(FUNCTION_WORDS.get(language, "").split())
