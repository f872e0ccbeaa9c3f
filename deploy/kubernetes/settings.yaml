apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  TICKSTONE_STORE_ADDRESS: tcp://store:7391
  TICKSTONE_WORLD_ADDRESS: tcp://world:7391
  TICKSTONE_BUS_LISTEN: tcp://0.0.0.0:7391
  TICKSTONE_ADMIN_HOST: 0.0.0.0
  TICKSTONE_ADMIN_PORT: "7390"
  TICKSTONE_URL: http://gateway:7380
