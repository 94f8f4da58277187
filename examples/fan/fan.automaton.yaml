version: 1
initial: Off
states:
  Off: [Off]
  Eco: [Eco]
  Boost: [Boost]
transitions:
  - {from: Off, to: Eco}
  - {from: Eco, to: [Off, Boost]}
  - {from: Boost, to: Off}
code:
  variables:
    Off: mode == FAN_OFF
    Eco: mode == FAN_ECO
    Boost: mode == FAN_BOOST
    Sensor: has_sensor
    Sensor.rate: rate
    Log: is_logging
  requests: {Off: FAN_OFF, Eco: FAN_ECO, Boost: FAN_BOOST}
  success: result
