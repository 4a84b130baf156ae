"""The stock phrases of pages that stand in an article's place, as lower-case patterns."""

LOGIN, PAYWALL, COOKIES = "a login wall", "a paywall", "a cookie notice"
CAPTCHA, SCRIPT, ERROR = "a captcha", "a request for JavaScript", "an error page"

# Searched for in one sentence at a time.
PHRASES = {
    CAPTCHA: [
        r"(verify|verifying|confirm|prove|make sure|making sure|show).{0,50}you(.re"
        r"| are).{0,50}(human|robot|bot)",
        r"are you (a )?(human|robot)|i.m not a robot|press (and|&) hold",
        r"checking (your browser|if the site connection)|review the security of your connection",
        r"unusual (traffic|activity) from your|(complete|solve) the (security check|captcha)",
        r"(proof.of.work|puzzle|challenge).{0,80}(your browser|crawler|scraper|javascript)",
        r"(protect|shield).{0,30}(server|site).{0,60}(crawl|scrap|\bbots?\b|ai compan)",
        r"ray id:|you have been blocked|your request (has been|was) blocked",
        r"(sie|du) (ein mensch|kein roboter)|(vous n.êtes|ne suis) pas un robot",
        r"vous êtes (un )?humain",
        r"no (eres|soy|es) un robot|que (eres|usted es) (un )?(ser )?humano|não (é|sou) um robô",
        r"non (sei|sono) un robot|(вы|я) не робот|что вы человек|вы, а не робот|робот нестед",
        r"请完成.{0,6}验证|请输入验证码|您是.{0,2}真人|ロボットでは(ない|ありません)",
        r"人間であることを確認",
        r"(أنك )?لست (روبوت|برنامج روبوت)|أنك إنسان|로봇이 아닙니다",
    ],
    PAYWALL: [
        r"subscribe (now |today )?(to|for) (continue|read|keep|unlock|full|unlimited|access)",
        r"this (article|content|story|post|page) is.{0,50}(subscribers|members)",
        r"already (a subscriber|a member|subscribed)",
        r"you(.ve| have) (reached|used) .{0,30}(limit|free)",
        r"jetzt abonnieren|(artikel|inhalt) .{0,30}abonnenten|réservé aux abonnés",
        r"abonnez-vous pour",
        r"suscríbete para|exclusivo para (suscriptores|assinantes)|riservato agli abbonati",
        r"только (для )?подписчик|оформите подписку|订阅后.{0,4}阅读|会員限定|للمشتركين فقط",
    ],
    LOGIN: [
        r"please (log|sign) ?(in|on)|you (must|need to|have to) (be )?(log|sign)(ged|ed)? ?in",
        r"(^|\bor )(log|sign) ?in (or \w+( \w+){0,3} )?to (continue|read|view|see|access|your)",
        r"^(log|sign) ?in with|forgot(ten)? (your )?password|don.t have an account",
        r"^(create a free account|register) to|your session has (expired|timed out)",
        r"^enter your .{0,30}password|^(login|authentication|sign.in) (is )?required",
        r"melden sie sich .{0,20}\ban\b|loggen sie sich|passwort vergessen",
        r"sie müssen .{0,20}angemeldet",
        r"veuillez vous (connecter|identifier)|connectez-vous|mot de passe oublié",
        r"^(por favor,? )?inici[ae] sesión|olvid\w+ (tu|su) contraseña|faça login",
        r"esqueceu .{0,6}senha",
        r"accedi per|password dimenticata|zaloguj się|войдите|авторизуйтесь|забыли пароль",
        r"увійдіть",
        r"ворид шавед|请先?登[录陆]|請先?登入|忘记密码|登录后.{0,4}(查看|阅读)",
        r"ログインしてください|ログインが必要です|パスワードをお忘れ|로그인(이 필요|해 ?주세요)",
        r"(يرجى|الرجاء) تسجيل الدخول|نسيت كلمة (المرور|السر)",
    ],
    COOKIES: [
        r"\b(we|this (web)?site|our (web)?site)( and our \w+( \w+)?)?"
        r"( also)? uses?\b.{0,50}cookies",
        r"^accept (all|cookies)|(by clicking|if you choose to) .{0,6}(accept|reject)",
        r"we value your privacy",
        r"you (agree|consent) to .{0,30}cookies",
        r"your (cookie|privacy) (settings|preferences|choices)",
        r"(wir|diese (web)?seite|diese website).{0,50}(verwende[nt]|nutz(en|t)).{0,50}cookies",
        r"alle akzeptieren",
        r"(nous|ce site).{0,50}utilis(ons|e).{0,50}cookies|tout accepter",
        r"(utilizamos|usamos).{0,50}cookies",
        r"utilizziamo.{0,50}cookie",
        r"(мы используем|(этот|наш) сайт использует).{0,50}(cookie|куки)",
        r"(我们|本网站)使用.{0,6}cookie|当(ウェブ)?サイト.{0,50}(cookie|クッキー)",
        r"نستخدم ملفات تعريف",
    ],
    SCRIPT: [
        r"(^|please |you need to |you must )(enable|turn on) (javascript|js\b|cookies)",
        r"^javascript is (required|disabled|not available)|this \w+ requires javascript",
        r"your browser (is not supported|does not support|is out of date)",
        r"aktivieren sie javascript|activer javascript|(activa|habilita) javascript",
        r"включите javascript",
        r"请(启用|开启) ?javascript|javascript ?を有効に",
    ],
    ERROR: [
        r"^\W*(error:? |http )?(40[0-9]|410|429|50[0-4])\W{0,4}(error|not found|forbidden|bad |$)",
        r"^(\W*\d{3}\W*)?((page|file|article) not found|access denied|internal server error"
        r"|service (temporarily )?unavailable|too many requests|gateway time.?out)(\W*$|\s?[-:,(])",
        r"(page|url|article|content|resource) (that )?you.{0,50}(looking for|requested|trying to)",
        r"(this|that|the requested) (page|url|article|content|resource) .{0,30}(not "
        r"(be )?found|n.t (be found|exist|available)|not exist|no longer|not available|removed)",
        r"we (can.?no?.?t|can.t|could ?n.t|could not) (seem to )?find (that|the|this|what)",
        r"^(\w+\W{1,2})?(something went wrong|an? (unexpected )?error (has )?occurred)"
        r"(\W*$|[:,]| while| when| on our| processing)",
        r"try again later|you (do not|don.t) have permission|unable to complete your request",
        r"(site|we.re|we are) .{0,20}(down for|under|undergoing) .{0,10}maintenance",
        r"this domain (is|may be) for sale|(go|return|back) (back )?to (the |our )?home ?page",
        r"seite .{0,40}nicht gefunden|seite existiert .{0,10}nicht|zugriff verweigert",
        r"fehler (ist )?aufgetreten",
        r"page .{0,30}(introuvable|non trouvée|n.existe p)|accès refusé",
        r"une erreur (est survenue|s.est produite)",
        r"página no (encontrada|existe)|página que buscas?|acceso denegado|página não encontrada",
        r"pagina non trovata|nie znaleziono strony|сторінку не знайдено|саҳифа ёфт нашуд",
        r"страниц[аы] (не найдена|не существует|была удалена)|доступ запрещ[её]н",
        r"попробуйте позже",
        r"页面(不存在|未找到|已被?删除)|找不到(该|此)?(页面|網頁)",
        r"ページ[がは].{0,10}見つかりません",
        r"الصفحة .{0,20}غير موجودة|لم يتم العثور على الصفحة|페이지를 찾을 수 없",
    ],
}

# Matched against a whole title, less the name of the site.
TITLES = {
    CAPTCHA: [
        r"just a moment|attention required|security check|captcha|robot check|人机验证|安全验证",
        r"(making sure|verify(ing)?|checking) (that )?you(.re| are) (not a (ro)?bot|(a )?human)",
        r"(checking|verifying) your (browser|connection)|are you a (ro)?bot\??|bot check",
    ],
    LOGIN: [
        r"(log|sign) ?(in|on)( to \S+( \S+)?| required| or sign up)?|anmelden|anmeldung",
        r"connexion|se connecter|iniciar sesión|entrar|accedi|вход|войти|авторизация|登录",
        r"ログイン|로그인|تسجيل الدخول",
    ],
    COOKIES: [
        r"before you continue.*|bevor (sie|du) .*weiter\w*|cookie (consent|settings)",
    ],
    ERROR: [
        r"((error|fehler|erreur|ошибка|http) ?)?([45]\d\d)?:? ?(error|(page |file )?not found"
        r"|forbidden|access denied|bad gateway|service unavailable|internal server error)?",
        r"redirecting|seite nicht gefunden|page introuvable|página no encontrada",
        r"страница не найдена|页面不存在",
    ],
}
