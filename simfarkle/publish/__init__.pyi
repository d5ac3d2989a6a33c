from .site import publish as publish
