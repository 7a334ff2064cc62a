# All three roles on one machine, for trying them out: whoever runs this can read the inputs.
# docs/mpc-deploy.md makes the folders in KEYS. MODEL is the model's server/ folder.
x-role: &role
  build: {context: ../.., dockerfile: deploy/Dockerfile}
  # The owner of the keys, which nobody else may read.
  user: ${OWNER:?set OWNER to the output of id -u}
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]

services:
  dealer:
    <<: *role
    command: [--role=dealer, --identity=/run/secrets/identity]
    volumes: ["${KEYS:?}/dealer:/run/secrets:ro"]
    networks: [dealing]

  follower:
    <<: *role
    command:
      - /model
      - --role=follower
      - --identity=/run/secrets/identity
      - --dealer=https://dealer:8000
      - --dealer-ca=/run/secrets/dealer.crt
      - --dealer-token-file=/run/secrets/dealer.token
    volumes: ["${KEYS:?}/follower:/run/secrets:ro", "${MODEL:?}:/model:ro"]
    networks: [dealing, computing]

  leader:
    <<: *role
    command:
      - /model
      - --role=leader
      - --dealer-name=${DEALER_NAME:?}
      - --follower=https://follower:8000
      - --follower-ca=/run/secrets/follower.crt
      - --follower-token-file=/run/secrets/follower.token
    volumes: ["${KEYS:?}/leader:/run/secrets:ro", "${MODEL:?}:/model:ro"]
    networks: [computing, default]
    ports: ["127.0.0.1:8440:8000"]

networks:
  dealing: {internal: true}
  computing: {internal: true}
