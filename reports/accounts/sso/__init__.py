"""Single sign-on with OpenID Connect. django-allauth speaks the protocol; the rules are ours."""
