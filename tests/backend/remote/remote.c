/* Each host is an sshd of the test's own on loopback, with its own keys and its own home. A host
 * runs the file `before` of its home, if it has one, ahead of each command. */
#include "tests/support/mixer.h"

typedef struct {
  LtsProject *project;
  LtsProcess *servers[2];
} Cluster;

static const char *const host_names[] = {"one", "two"};

static guint16 find_free_port(void) {
  g_autoptr(GSocketListener) listener = g_socket_listener_new();
  g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  g_autoptr(GSocketAddress) bound = NULL;
  g_assert_true(g_socket_listener_add_address(listener, any, G_SOCKET_TYPE_STREAM,
                                              G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
  g_socket_listener_close(listener);
  return g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
}

static LtsProcess *start_server(const LtsProject *project, const char *name) {
  guint port = find_free_port();
  lts_project_run(
      project,
      "name=%s port=%u && mkdir $name && cat >$name.conf <<END\n"
      "ListenAddress 127.0.0.1:$port\nHostKey $PWD/key\nAuthorizedKeysFile $PWD/key.pub\n"
      "PidFile $PWD/$name.pid\nStrictModes no\nUsePAM no\nPermitUserRC no\n"
      "PasswordAuthentication no\nSetEnv HOME=$PWD/$name\nForceCommand sh $PWD/session\nEND\n"
      "cat >>ssh.conf <<END\nHost $name\nHostName 127.0.0.1\nPort $port\nHostKeyAlias test\n"
      "IdentityFile $PWD/key\nIdentitiesOnly yes\nIdentityAgent none\n"
      "KexAlgorithms curve25519-sha256\nUserKnownHostsFile $PWD/known_hosts\nEND",
      name, port);
  g_autofree char *config = g_strdup_printf("%s/%s.conf", project->directory, name);
  LtsProcessSpec spec = {.argv = (const char *[]){"/usr/sbin/sshd", "-De", "-f", config, NULL}};
  LtsProcess *server = lts_process_start(&spec, NULL);
  g_assert_nonnull(server);
  lts_project_run(project, "timeout 60 sh -c 'until test -s %s.pid; do sleep 0.05; done'", name);
  return server;
}

static void set_up(Cluster *cluster, gconstpointer data) {
  LtsProject *project = cluster->project = lts_project_new();
  lts_mixer_write(project);
  lts_project_write(project, "samples", "main:100:1\n 1: 50\n");
  lts_project_write(project, "session",
                    "cd && echo \"$SSH_ORIGINAL_COMMAND\" >>log\n"
                    "test -e before && . ./before\n"
                    "eval \"$SSH_ORIGINAL_COMMAND\"\n");
  /* As root, sshd insists on the folder that its service would have made. */
  lts_project_run(
      project, "test $EUID != 0 || mkdir -p /run/sshd\n"
               "ssh-keygen -q -t ed25519 -N '' -f key && echo \"test $(<key.pub)\" >known_hosts\n"
               "flags='-O2 -gline-tables-only -flto=thin -fprofile-sample-use=samples'\n"
               "clang $flags -c main.c step.c stir.c && llvm-ar rc lib.a step.o stir.o\n"
               "ltoscope record -- clang $flags -fuse-ld=lld main.o lib.a\n"
               "XDG_CACHE_HOME=$PWD/elsewhere ltoscope build -o local");
  for (gsize i = 0; i < G_N_ELEMENTS(host_names); i++)
    cluster->servers[i] = start_server(project, host_names[i]);
  g_autofree char *ssh = g_strdup_printf("ssh -F %s/ssh.conf", project->directory);
  g_setenv("PARALLEL_SSH", ssh, TRUE);
}

static void tear_down(Cluster *cluster, gconstpointer data) {
  for (gsize i = 0; i < G_N_ELEMENTS(host_names); i++)
    lts_process_free(cluster->servers[i]);
  lts_project_free(cluster->project);
}

static void assert_same_as_local(const LtsProject *project) {
  lts_project_run(project,
                  "XDG_CACHE_HOME=$PWD/elsewhere ltoscope export objects --run 1 near\n"
                  "ltoscope export objects --run 2 far && diff -r near far && cmp local remote");
  lts_project_assert_query(project,
                           "SELECT count(*) FROM phases WHERE run = 2 AND phase = 'optimize' AND "
                           "cpu_seconds > 0",
                           "3");
  lts_project_assert_query(project, "SELECT sum(run = 1) = sum(run = 2) FROM inlines", "1");
}

static void test_two_hosts_give_the_local_objects(Cluster *cluster, gconstpointer data) {
  const LtsProject *project = cluster->project;
  static const char spy[] = "find . -type f -path '*/tmp/*' -exec head -qc 2 {} + >>magics\n";
  lts_project_write(project, "one/before", spy);
  lts_project_write(project, "two/before", spy);
  lts_project_run(project, "ltoscope build --hosts '1/one, 1/two' -o remote");
  assert_same_as_local(project);
  /* Both got modules, and neither an archive; both are clean afterwards. */
  lts_project_run(project, "for host in one two; do\n"
                           "  grep -aq BC $host/magics; ! grep -a '!<' $host/magics\n"
                           "  test -z \"$(find $host/.parallel/tmp -mindepth 1)\"\n"
                           "done");
}

static void test_jobs_of_a_lost_host_are_retried(Cluster *cluster, gconstpointer data) {
  /* It dies with its files in place, when it is told to compile. */
  lts_project_write(cluster->project, "two/before",
                    "case $SSH_ORIGINAL_COMMAND in perl*|exec*) touch died\n"
                    "  kill -9 $(cat ../two.pid) $(cut -d' ' -f4 /proc/$$/stat) $$ ;; esac\n");
  lts_project_run(cluster->project,
                  "ltoscope build --hosts 1/one,1/two -o remote && test -e two/died");
  assert_same_as_local(cluster->project);

  g_autofree char *message = lts_project_fail(
      cluster->project, 1, "ltoscope tune --sweep import-instr-limit=0 --hosts two");
  lts_assert_contains(message, "two cannot be reached");
  g_autofree char *warning = lts_project_read(
      cluster->project, "HOME=$PWD ltoscope build --set import-instr-limit=0 --hosts two,: 2>&1");
  lts_assert_contains(warning, "two cannot be reached, and is left out");
}

/* The host has no such file where the link has it, or anywhere else. */
static void test_included_files_go_to_hosts(Cluster *cluster, gconstpointer data) {
  lts_project_write(cluster->project, "blob.c", "__asm__(\".data\\n.incbin \\\"blob.txt\\\"\");\n");
  lts_project_write(cluster->project, "one/before",
                    "find . -type f -path '*/tmp/*' -exec cat {} + >>seen\n");
  lts_project_run(
      cluster->project,
      "echo early >blob.txt; clang -flto=thin -c blob.c\n"
      "link='clang -O2 -flto=thin -fuse-ld=lld main.o blob.o lib.a'; ltoscope record -- $link\n"
      "ltoscope build --hosts 1/one -o ours; cmp ours a.out\n"
      "echo lateness >blob.txt; $link; ltoscope build --hosts 1/one -o ours\n"
      "cmp ours a.out; grep -aq lateness one/seen");
}

static void test_another_toolchain_is_refused(Cluster *cluster, gconstpointer data) {
  lts_project_write(cluster->project, "two/before",
                    "eval \"$SSH_ORIGINAL_COMMAND\" | sed 's/toolchain /&x/'; exit\n");
  g_autofree char *message =
      lts_project_fail(cluster->project, 1, "ltoscope build --hosts one,two");
  lts_assert_contains(message, "two answers “ltoscope ");
  lts_assert_contains(message, "toolchain x");
  g_autofree char *mistake =
      lts_project_fail(cluster->project, 2, "ltoscope build --hosts=one,-oOption");
  lts_assert_contains(mistake, "“-oOption” is no host");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/remote/two-hosts-give-the-local-objects", Cluster, NULL, set_up,
             test_two_hosts_give_the_local_objects, tear_down);
  g_test_add("/remote/jobs-of-a-lost-host-are-retried", Cluster, NULL, set_up,
             test_jobs_of_a_lost_host_are_retried, tear_down);
  g_test_add("/remote/included-files-go-to-hosts", Cluster, NULL, set_up,
             test_included_files_go_to_hosts, tear_down);
  g_test_add("/remote/another-toolchain-is-refused", Cluster, NULL, set_up,
             test_another_toolchain_is_refused, tear_down);
  return g_test_run();
}
