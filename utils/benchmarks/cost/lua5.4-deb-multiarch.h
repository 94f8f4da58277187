/* Debian's build of Lua generates this, for the paths of modules. */
#define DEB_HOST_MULTIARCH ""
