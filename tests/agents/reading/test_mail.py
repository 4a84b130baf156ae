from email.message import EmailMessage

from tests.agents.reading.samples import pdf, read


def message(subject, text):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = subject, "a@example.org", "4 Mar 2024 09:00 +0100"
    mail.set_content(text)
    return mail


def test_attachments_are_read_under_their_names_and_failures_are_named():
    mail = message("Zürich quay", "See the plan.")
    mail.add_alternative('<p>See <a href="https://a.example/">the plan</a>.</p>', subtype="html")
    mail.add_attachment(pdf("The fee is 700 euros."), "application", "pdf", filename="fee.pdf")
    mail.add_attachment(b"%PDF-1.7\n", "application", "pdf", filename="cut.pdf")
    mail.add_attachment(message("Earlier", "It was 900."), filename="earlier.eml")
    page = read(mail.as_bytes(), "saved")

    assert (page.title, page.details.published) == ("Zürich quay", "2024-03-04")
    assert page.text.count("See the plan.") == 1
    assert page.anchors == (("https://a.example/", "the plan"),)
    assert {part.heading: part.text.split("\n\n")[-1] for part in page.parts[1:]} == {
        "Attachment: fee.pdf, page 1": "The fee is 700 euros.",
        "Attachment: earlier.eml": "It was 900.",
    }
    assert page.warning.startswith("saved: the attachment cut.pdf is damaged")


def test_a_memo_is_not_taken_for_mail():
    memo = "From: Finance\nTo: All\nRate: 5%\n\nPay rises in May."
    assert "Rate: 5%" in read(memo, "memo.txt").text
