from api.call import Call
from meshcue import qr_codes
from meshcue.contract.operations.phone import PhoneAnswer, PhoneInput
from meshcue.lan import listener
from reviews.people import access, devices


def handle(call: Call, request: PhoneInput) -> PhoneAnswer:
    if request.off:
        devices.stop_listening(call.caller)
        return PhoneAnswer(listening=False)
    project = access.admit(call.caller, request.project) if request.project else None
    link = devices.make_link(call.caller, project)
    url = devices.reachable_origin(call.caller, call.public_origin) + link.path
    return PhoneAnswer(url=url, qr=qr_codes.as_data_url(url), expires=link.expires, listening=listener.is_on)
