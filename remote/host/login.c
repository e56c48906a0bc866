#include "remote/host/login.h"

#include "analysis/text/plain.h"
#include "remote/error.h"
#include "remote/host/capture.h"

#include <poll.h>
#include <string.h>

typedef struct ssh_session_struct Session;
typedef struct ssh_key_struct Key;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, ssh_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Key, ssh_key_free)

typedef struct {
    Host *host;
    const SshTarget *target;
    ssh_session session;
    GTimer *timer;
    double patience;
} Login;

static bool fail(const Login *login, RemoteError code, const char *what, GError **err) {
    g_autofree char *reason = plain_text(ssh_get_error(login->session));
    g_set_error(err, REMOTE_ERROR, code, "%s %s%s%s", what, login->host->name, *reason ? ": " : "", reason);
    return false;
}

static bool await_reply(const Login *login, GError **err) {
    if (g_timer_elapsed(login->timer, NULL) > login->patience)
        return fail(login, REMOTE_ERROR_CONNECTION, "no answer from", err);
    bool sending = ssh_get_poll_flags(login->session) & SSH_WRITE_PENDING;
    // Short, since libssh may already hold the bytes that it needs next.
    poll(&(struct pollfd){.fd = ssh_get_fd(login->session), .events = sending ? POLLIN | POLLOUT : POLLIN}, 1, 5);
    return supervisor_may_continue(login->host->supervisor, err);
}

// libssh takes the home folder from passwd. HOME comes first here, as for the other files that jmhwhy reads.
static bool read_user_settings(ssh_session session) {
    g_autofree char *folder = g_build_filename(g_get_home_dir(), ".ssh", NULL);
    return ssh_options_set(session, SSH_OPTIONS_SSH_DIR, folder) == 0 && ssh_options_parse_config(session, NULL) == 0;
}

static void name_host(const Login *login) {
    char *name = NULL, *user = NULL;
    unsigned port = 0;
    ssh_options_get(login->session, SSH_OPTIONS_HOST, &name);
    ssh_options_get(login->session, SSH_OPTIONS_USER, &user);
    ssh_options_get_port(login->session, &port);
    g_free(login->host->name);
    login->host->name = g_strdup_printf("%s@%s:%u", user ? user : g_get_user_name(), name, port);
    ssh_string_free_char(name);
    ssh_string_free_char(user);
}

static bool set_options(const Login *login, GError **err) {
    g_autoptr(GUri) url = g_uri_parse(login->target->url, G_URI_FLAGS_HAS_PASSWORD, NULL);
    const char *name = url ? g_uri_get_host(url) : NULL;
    if (!name || !*name || *name == '-' || !g_str_equal(g_uri_get_scheme(url), "ssh") || g_uri_get_password(url) ||
        strlen(g_uri_get_path(url)) > 1) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_LOGIN, "a host must be given as ssh://[USER@]HOST[:PORT]");
        return false;
    }
    ssh_session session = login->session;
    int port = g_uri_get_port(url), yes = 1;
    bool no = false, ok = ssh_options_set(session, SSH_OPTIONS_HOST, name) == 0;
    if (login->target->host_key)
        ok = ok && ssh_options_set(session, SSH_OPTIONS_HOSTKEYS, "ssh-ed25519") == 0;
    else
        ok = ok && read_user_settings(session);
    // What the URL says wins over ssh_config.
    ok = ok && (!g_uri_get_user(url) || ssh_options_set(session, SSH_OPTIONS_USER, g_uri_get_user(url)) == 0) &&
         (port < 0 || ssh_options_set(session, SSH_OPTIONS_PORT, &port) == 0) &&
         ssh_options_set(session, SSH_OPTIONS_PROCESS_CONFIG, &no) == 0 &&
         ssh_options_set(session, SSH_OPTIONS_NODELAY, &yes) == 0;
    if (!ok)
        return fail(login, REMOTE_ERROR_LOGIN, "cannot use the SSH settings for", err);
    name_host(login);
    return true;
}

static char *fingerprint_of(ssh_key key) {
    unsigned char *hash = NULL;
    size_t size = 0;
    ssh_get_publickey_hash(key, SSH_PUBLICKEY_HASH_SHA256, &hash, &size);
    char *text = ssh_get_fingerprint_hash(SSH_PUBLICKEY_HASH_SHA256, hash, size), *copy = g_strdup(text);
    ssh_string_free_char(text);
    ssh_clean_pubkey_hash(&hash);
    return copy;
}

// NULL if the key is the right one.
static const char *objection_to(const Login *login, ssh_key key) {
    if (login->target->host_key) {
        g_auto(GStrv) words = g_strsplit_set(login->target->host_key, " \n", 3);
        g_autoptr(Key) pinned = NULL;
        bool same = g_strv_length(words) > 1 &&
                    ssh_pki_import_pubkey_base64(words[1], SSH_KEYTYPE_ED25519, &pinned) == SSH_OK &&
                    ssh_key_cmp(key, pinned, SSH_KEY_CMP_PUBLIC) == 0;
        return same ? NULL : "is not the one that the server was given";
    }
    enum ssh_known_hosts_e known = ssh_session_is_known_server(login->session);
    if (known == SSH_KNOWN_HOSTS_CHANGED || known == SSH_KNOWN_HOSTS_OTHER)
        return "differs from the one in known_hosts";
    return known == SSH_KNOWN_HOSTS_OK ? NULL : "is not in known_hosts";
}

static bool check_host_key(const Login *login, GError **err) {
    g_autoptr(Key) key = NULL;
    if (ssh_get_server_publickey(login->session, &key) != SSH_OK)
        return fail(login, REMOTE_ERROR_HOST_KEY, "no host key from", err);
    g_autofree char *fingerprint = fingerprint_of(key);
    const char *objection = objection_to(login, key);
    if (!objection && login->host->fingerprint && g_strcmp0(fingerprint, login->host->fingerprint) != 0)
        objection = "has changed during the run";
    if (objection)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_HOST_KEY, "the host key of %s (%s) %s", login->host->name,
                    fingerprint, objection);
    else if (!login->host->fingerprint)
        login->host->fingerprint = g_steal_pointer(&fingerprint);
    return !objection;
}

static bool authenticate(const Login *login, GError **err) {
    g_autoptr(Key) key = NULL;
    const char *text = login->target->private_key;
    if (text && ssh_pki_import_privkey_base64(text, NULL, NULL, NULL, &key) != SSH_OK)
        return fail(login, REMOTE_ERROR_LOGIN, "cannot read the private key for", err);
    for (;;) {
        // The empty passphrase keeps libssh from asking for one; a locked key is for the agent to offer.
        int state = key ? ssh_userauth_publickey(login->session, NULL, key)
                        : ssh_userauth_publickey_auto(login->session, NULL, "");
        if (state == SSH_AUTH_SUCCESS)
            return true;
        if (state == SSH_AUTH_ERROR && !strstr(ssh_get_error(login->session), "authentication failures"))
            return fail(login, REMOTE_ERROR_CONNECTION, "lost the connection while logging in to", err);
        if (state != SSH_AUTH_AGAIN)
            return fail(login, REMOTE_ERROR_LOGIN, "none of our keys is accepted by", err);
        if (!await_reply(login, err))
            return false;
    }
}

ssh_session login_attempt(Host *host, const SshTarget *target, double patience, GError **err) {
    g_autoptr(Session) session = ssh_new();
    g_autoptr(GTimer) timer = g_timer_new();
    Login login = {host, target, session, timer, patience};
    if (!set_options(&login, err))
        return NULL;
    ssh_set_blocking(session, false);
    int state;
    while ((state = ssh_connect(session)) == SSH_AGAIN)
        if (!await_reply(&login, err))
            return NULL;
    if (state != SSH_OK) {
        fail(&login, REMOTE_ERROR_CONNECTION, "cannot connect to", err);
        return NULL;
    }
    g_timer_start(timer);
    return check_host_key(&login, err) && authenticate(&login, err) ? g_steal_pointer(&session) : NULL;
}
