// Child processes, whose standard output is a pipe to their parent.
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_CHILDREN 1024

static int start_child(lua_State *L) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        script_fail(L, "cannot make a pipe: %s", strerror(errno));
    }
    fflush(NULL);
    pid_t child = fork();
    int cause = errno;
    close(ends[child == 0 ? 0 : 1]);
    if (child < 0) {
        close(ends[0]);
        script_fail(L, "cannot start a process: %s", strerror(cause));
    }
    if (child == 0) {
        // Ctrl-C is for the parent to act on, and no child outlives that.
        signal(SIGINT, SIG_IGN);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        host_forget_timer();
        dup2(ends[1], STDOUT_FILENO);
        close(ends[1]);
    }
    lua_pushinteger(L, child);
    lua_pushinteger(L, child == 0 ? STDOUT_FILENO : ends[0]);
    return 2;
}

static int receive_text(lua_State *L) {
    struct pollfd pipes[MOST_CHILDREN];
    luaL_checktype(L, 1, LUA_TTABLE);
    nfds_t count = 0;
    for (; count < MOST_CHILDREN && lua_rawgeti(L, 1, (lua_Integer)count + 1); count++) {
        pipes[count] = (struct pollfd){(int)lua_tointeger(L, -1), .events = POLLIN};
        lua_pop(L, 1);
    }
    poll(pipes, count, (int)luaL_checkinteger(L, 2));
    lua_newtable(L);
    for (nfds_t i = 0; i < count; i++) {
        char text[65536];
        ssize_t size = pipes[i].revents ? read(pipes[i].fd, text, sizeof text) : -1;
        if (size >= 0) {
            lua_pushlstring(L, text, (size_t)size);
            lua_rawseti(L, -2, pipes[i].fd);
        }
    }
    return 1;
}

static int end_child(lua_State *L) {
    pid_t child = (pid_t)luaL_checkinteger(L, 1);
    luaL_argcheck(L, child > 1, 1, "not a child");
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == 0) {
        if (lua_toboolean(L, 3)) {
            kill(child, SIGKILL);
        }
        while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        }
    }
    close((int)luaL_checkinteger(L, 2));
    if (WIFSIGNALED(status)) {
        lua_pushfstring(L, "was ended by a signal (%s)", strsignal(WTERMSIG(status)));
    } else {
        lua_pushfstring(L, "exited with status %d", WEXITSTATUS(status));
    }
    lua_pushboolean(L, status == 0);
    return 2;
}

static int count_processors(lua_State *L) {
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    lua_pushinteger(L, known ? CPU_COUNT(&allowed) : 1);
    return 1;
}

void host_open_processes(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"start_child", start_child},

        {"receive", receive_text},
        {"end_child", end_child},
        {"count_processors", count_processors},
        {0},
    };
    script_set_functions(L, functions);
}
