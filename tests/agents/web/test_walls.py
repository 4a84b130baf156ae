import pytest

from agents.evidence.records import Page, Segment
from agents.web.notices import CAPTCHA, COOKIES, ERROR, LOGIN, PAYWALL, SCRIPT
from agents.web.walls import wall_in
from tests.agents.reading.test_misreads import opened
from tests.agents.web.pages import SENTENCE

FORM = b'<form><input name="word" type="password"></form>'
BLURB = "Our members get daily briefings, full archives and invitations to events in forty cities. "

WALLS = [
    (LOGIN, "Daily", "You must be logged in to view this page."),
    (LOGIN, "Sign in | Daily", "Email\nPassword\nRemember me"),
    (LOGIN, "Daily", f"Sign in to continue. {BLURB * 2} Forgot your password? Please log in."),
    (LOGIN, "Zeitung", "Bitte melden Sie sich an, um weiterzulesen. Passwort vergessen?"),
    (LOGIN, "Газета", "Войдите, чтобы продолжить чтение. Забыли пароль?"),
    (LOGIN, "Рӯзнома", "Барои идома ворид шавед."),
    (LOGIN, "日报", "请先登录后查看全文。忘记密码？"),
    (LOGIN, "新聞", "この記事を読むにはログインしてください。"),
    (LOGIN, "جريدة", "يرجى تسجيل الدخول للمتابعة."),
    (PAYWALL, "Chips", "This article is for subscribers only. Already a subscriber?"),
    (PAYWALL, "Puces", "Cet article est réservé aux abonnés."),
    (COOKIES, "Daily", "We and our partners use cookies to show ads. Accept all. Manage."),
    (COOKIES, "Before you continue", f"We use cookies and data to run our services. {BLURB * 60}"),
    (COOKIES, "Zeitung", "Wir verwenden Cookies, um Inhalte zu personalisieren. Alle akzeptieren"),
    (CAPTCHA, "Just a moment...", "example.org\nThis may take a few seconds."),
    (CAPTCHA, "Shop", "Please verify that you are a human to continue."),
    (CAPTCHA, "Ой", "Подтвердите, что вы не робот."),
    (SCRIPT, "App", "You need to enable JavaScript to run this app."),
    (ERROR, "404 Not Found", "404 Not Found\nnginx"),
    (ERROR, "Daily", "Sorry, the page you are looking for has moved or never existed."),
    (ERROR, "Page not found - Daily", f"We couldn't find that page. Most read: {BLURB * 60}"),
    (ERROR, "Daily", "Oops! Something went wrong. Please try again later."),
    (ERROR, "Diario", "Página no encontrada. Vuelve al inicio."),
    (ERROR, "Газета", "Ошибка 404. Страница не найдена."),
    (ERROR, "日报", "抱歉，您访问的页面不存在。"),
    ("an empty page", "App", "Loading…"),
]

ARTICLES = [
    ("Note", "The bridge opened in 1932."),
    ("Login failures", "Login errors rose by 12% in March, the bank said."),
    ("Outage", 'Customers saw "Please log in" and "Something went wrong" for two hours on Monday.'),
    ("Cookies", "The regulator fined two sites because they use cookies without consent."),
    ("Captchas", "A captcha asks people to prove that they are human. Bots now solve most."),
    ("Errors", "An error occurred in 3% of the trials, and access was denied to 12 applicants."),
    ("Study", "Patients who log in to the portal weekly miss fewer appointments."),
    (
        "404 Not Found - HTTP",
        "404 Not Found\nThe status code 404 says that a server has no resource at an address. "
        "It does not say whether the absence is temporary; 410 marks a lasting one.",
    ),
    (
        "Access denied",
        "Access denied to rural clinics costs lives, a survey of 40 districts finds. Women there "
        "travel three hours on average to give birth, and one in five does not arrive in time.",
    ),
    ("Glaciers", f"{SENTENCE} {SENTENCE} Please log in to comment."),
    ("Glaciers", f"We use cookies. {SENTENCE * 3}"),
    ("Сбой", "Из-за ошибки вход в систему был недоступен два часа, сообщил банк."),
    ("故障", "周一，登录错误导致两万名用户无法使用该服务。"),
]


def page(title, text):
    return Page(title=title, parts=(Segment(text=text),))


@pytest.mark.parametrize(("kind", "title", "text"), WALLS, ids=range(len(WALLS)))
def test_notice_is_named(kind, title, text):
    assert wall_in(page(title, text)) == kind


@pytest.mark.parametrize(("title", "text"), ARTICLES, ids=range(len(ARTICLES)))
def test_short_article_passes_whatever_it_mentions(title, text):
    assert wall_in(page(title, text)) == ""


def test_bare_password_form_is_a_wall_in_any_language():
    assert wall_in(page("Kirjaudu", "Tunnus\nSalasana"), FORM) == LOGIN


def test_password_form_beside_an_article_is_not():
    assert wall_in(page("Glaciers", SENTENCE), FORM) == ""


def test_a_proof_of_work_page_is_a_bot_check():
    assert wall_in(opened("wall-proof-of-work.html", url="https://a.example/")) == CAPTCHA
