scenarios:
  nodes:
    services:
      zookeeper:
        start: |
          printf '%s\n' dataDir=data clientPort=$JMHWHY_PORT clientPortAddress=127.0.0.1 admin.enableServer=false forceSync=no >zoo.cfg
          exec java -Xmx256m -cp 'target/load.jar:target/dependency/*' org.apache.zookeeper.server.ZooKeeperServerMain zoo.cfg
        ready: bash -c 'exec 3<>/dev/tcp/127.0.0.1/$JMHWHY_PORT && echo srvr >&3 && grep -q Mode <&3'
    load: java -XX:TieredStopAtLevel=1 -cp 'target/load.jar:target/dependency/*' Load
    warmup: 2s
    measure: 3s
    score: p99
triage: {max_pairs: 3}
