// Every Go program for Windows takes its random bytes from this DLL, which Wine 8
// lacks. Only `make test-windows` uses this stand-in.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
	return RtlGenRandom(data, (ULONG)size);
}
