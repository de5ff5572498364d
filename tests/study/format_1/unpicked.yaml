# unpicked/ holds a grid study of this case, with no picks in its levels. Every later version must resume it.
domain: {size: [0.008, 0.004], cells: [8, 4]}
fluid: {viscosity: 1e-6}
boundaries: {x_min: {type: velocity, velocity: [0.003, 0]}, x_max: pressure, y_min: wall, y_max: wall}
run: {until: 0.5}
output: {fields: [], report: false, history: {every: 0.25}}
