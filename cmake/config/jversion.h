// Two entries in libjpeg-turbo's table of messages. Its licence is in THIRD_PARTY_NOTICES.txt.
#define JVERSION ""
#define JCOPYRIGHT_SHORT ""
