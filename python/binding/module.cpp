// ostro._core: the public C++ Simulation, call for call. python/ostro/_simulation.py gives it its Python
// form.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <optional>

#include "ostro/ostro.hpp"

namespace nb = nanobind;

namespace {

using ostro::Simulation;
using Path = std::filesystem::path;
using Overrides = std::vector<std::string>;

struct Snapshot {
  ostro::Snapshot saved;
};

/// A simulation that one call at a time may use. A long call lets go of the GIL, so another thread or a
/// signal handler could otherwise get in.
class Guarded {
 public:
  explicit Guarded(Simulation simulation) : simulation_(std::move(simulation)), grid_(simulation_.grid()) {}

  [[nodiscard]] const ostro::Grid& grid() const { return grid_; }

  /// For a short call, which keeps the GIL.
  Simulation& idle() {
    if (busy_)
      throw std::runtime_error("this Simulation is in use by another thread, or by an interrupted call");
    return simulation_;
  }

  template <class Work>
  auto without_gil(const Work& work) {
    Simulation& simulation = idle();
    const Claim claim(busy_);
    const nb::gil_scoped_release released;
    return work(simulation);
  }

  /// The same for work that asks whether to stop. It stops when a signal handler raises, as that of Ctrl-C
  /// does, and the exception goes on from here.
  template <class Work>
  void answering_signals(const Work& work) {
    std::optional<nb::python_error> raised;
    const Simulation::ShouldStop should_stop = [&raised] {
      const nb::gil_scoped_acquire held;
      if (!raised && PyErr_CheckSignals() != 0) raised.emplace();
      return raised.has_value();
    };
    without_gil([&](Simulation& simulation) { work(simulation, should_stop); });
    if (raised) throw nb::python_error(std::move(*raised));
  }

 private:
  struct Claim {
    explicit Claim(bool& flag) : busy(flag) { busy = true; }
    ~Claim() { busy = false; }
    bool& busy;
  };

  Simulation simulation_;
  ostro::Grid grid_;
  bool busy_ = false;  ///< Read and written under the GIL.
};

/// Messages quote the user's files, which may hold any bytes.
nb::object as_text(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "backslashreplace"));
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const ostro::Error& error) {
    const char* type = error.code() == ostro::ExitCode::bad_input  ? "InputError"
                       : error.code() == ostro::ExitCode::diverged ? "DivergenceError"
                                                                   : "MachineError";
    PyErr_SetObject(nb::module_::import_("ostro._errors").attr(type).ptr(), as_text(error.what()).ptr());
  }
}

/// A view of a field with the axes (z, y, x, component), less z in 2D and the last for a scalar. It shares in
/// owning the values.
template <class Framework, class Real>
nb::object as_array(const ostro::Field<Real>& field, int dimensions) {
  std::vector<std::size_t> shape;
  std::vector<std::int64_t> strides;
  std::int64_t stride = field.components;
  if (field.components > 1) {
    shape.push_back(field.components == 3 ? dimensions : field.components);
    strides.push_back(1);
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    shape.insert(shape.begin(), field.cells[axis]);
    strides.insert(strides.begin(), stride);
    stride *= field.cells[axis];
  }
  using Share = std::shared_ptr<Real>;
  const nb::capsule owner(new Share(field.values),
                          [](void* share) noexcept { delete static_cast<Share*>(share); });
  const int device = field.on_gpu ? nb::device::cuda::value : nb::device::cpu::value;
  return nb::cast(nb::ndarray<Framework, Real>(field.values.get(), shape.size(), shape.data(), owner,
                                               strides.data(), nb::dtype<Real>(), device, field.gpu));
}

template <class Real>
nb::object read_field(Guarded& self, const std::string& name, bool on_device) {
  const ostro::Field<Real> field = self.without_gil([&](Simulation& simulation) {
    return on_device ? simulation.device_field<Real>(name) : simulation.field<Real>(name);
  });
  const int dimensions = self.grid().dimensions;
  return on_device ? as_array<nb::array_api>(field, dimensions) : as_array<nb::numpy>(field, dimensions);
}

nb::object field(Guarded& self, const std::string& name, bool on_device) {
  return self.idle().precision() == "fp64" ? read_field<double>(self, name, on_device)
                                           : read_field<float>(self, name, on_device);
}

nb::tuple as_tuple(const ostro::Grid& grid) {
  return nb::make_tuple(grid.dimensions, grid.cells, grid.origin, grid.spacing, grid.time_step);
}

template <class Real>
nb::object read_part(Guarded& self, const std::string& name, const ostro::Grid& part) {
  const auto read = [&](Simulation& simulation) { return simulation.field<Real>(name, part); };
  return as_array<nb::numpy>(self.without_gil(read), part.dimensions);
}

nb::object field_on(Guarded& self, const std::string& name, const std::array<int, 3>& cells,
                    const ostro::Vector& origin, double spacing) {
  const ostro::Grid part{self.grid().dimensions, cells, origin, spacing};
  return self.idle().precision() == "fp64" ? read_part<double>(self, name, part)
                                           : read_part<float>(self, name, part);
}

nb::list levels(Guarded& self) {
  nb::list rows;
  for (const auto& [grid, cells] : self.idle().levels()) rows.append(nb::make_tuple(as_tuple(grid), cells));
  return rows;
}

nb::tuple subgrid(Guarded& self, const ostro::Vector& min, const ostro::Vector& max, int level) {
  return as_tuple(self.idle().subgrid(min, max, level));
}

nb::object as_vector(const ostro::Vector& vector, int dimensions) {
  return dimensions == 2 ? nb::make_tuple(vector[0], vector[1])
                         : nb::make_tuple(vector[0], vector[1], vector[2]);
}

/// In 2D it is one number, about z.
nb::object as_rotation(const ostro::Vector& vector, int dimensions) {
  return dimensions == 2 ? nb::cast(vector[2]) : as_vector(vector, 3);
}

nb::list forces(Guarded& self) {
  const int axes = self.grid().dimensions;
  nb::list rows;
  for (const auto& [body, force, torque, cd, cl] : self.idle().forces())
    rows.append(nb::make_tuple(as_text(body), as_vector(force, axes), as_rotation(torque, axes), cd, cl));
  return rows;
}

nb::list motions(Guarded& self) {
  const int axes = self.grid().dimensions;
  nb::list rows;
  for (const auto& [body, position, velocity, angle, spin, power] : self.idle().motions()) {
    rows.append(nb::make_tuple(as_text(body), as_vector(position, axes), as_vector(velocity, axes),
                               as_rotation(angle, axes), as_rotation(spin, axes), power));
  }
  return rows;
}

nb::list probes(Guarded& self) {
  nb::list rows;
  for (const ostro::ProbeReading& probe : self.without_gil(std::mem_fn(&Simulation::probes))) {
    nb::dict species;
    for (const auto& [name, values] : probe.species) species[as_text(name)] = values;
    rows.append(nb::make_tuple(as_text(probe.name), probe.points, probe.velocity, probe.pressure,
                               probe.temperature, species));
  }
  return rows;
}

void step(Guarded& self, std::int64_t count) {
  self.answering_signals([&](Simulation& simulation, const auto& stop) { simulation.step(count, stop); });
}

std::string run(Guarded& self, const Path& out, bool resume, bool overwrite) {
  std::string summary;
  self.answering_signals([&](Simulation& simulation, const auto& stop) {
    summary = simulation.run({out, resume, overwrite}, stop);
  });
  return summary;
}

nb::list warnings(Guarded& self) {
  nb::list texts;
  for (const std::string& warning : self.idle().warnings()) texts.append(as_text(warning));
  return texts;
}

/// A method that runs without the GIL.
template <class Result, class... Arguments>
auto released(Result (Simulation::*method)(Arguments...)) {
  return [method](Guarded& self, Arguments... arguments) {
    return self.without_gil([&](Simulation& simulation) { return (simulation.*method)(arguments...); });
  };
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it.
NB_MODULE(_core, module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::set_leak_warnings(false);  // A script may well end with a simulation in a thread or a cycle.
  nb::register_exception_translator(raise_in_python);
  module.attr("version") = ostro::version();

  const nb::class_<Snapshot> snapshot(module, "Snapshot", "A moment of a simulation, for restore().");

  nb::class_<Guarded>(module, "Simulation")
      .def_static(
          "from_file",
          [](const Path& file, const Overrides& overrides) { return Guarded(Simulation(file, overrides)); },
          Released())
      .def_static(
          "from_text",
          [](const std::string& text, const Overrides& overrides) {
            return Guarded(Simulation::from_text(text, "case", overrides));
          },
          Released())
      .def("step", step)
      .def("run", run)
      .def("set_number",
           [](Guarded& self, std::string_view path, double number) { self.idle().set(path, number); })
      .def("set_numbers", [](Guarded& self, std::string_view path,
                             const std::vector<double>& numbers) { self.idle().set(path, numbers); })
      .def("set_yaml",
           [](Guarded& self, std::string_view path, std::string_view yaml) { self.idle().set(path, yaml); })
      .def("steps", [](Guarded& self) { return self.idle().steps(); })
      .def("time", [](Guarded& self) { return self.idle().time(); })
      .def("backend", [](Guarded& self) { return self.idle().backend(); })
      .def("grid", [](const Guarded& self) { return as_tuple(self.grid()); })
      .def("levels", levels)
      .def("subgrid", subgrid)
      .def("warnings", warnings)
      .def("forces", forces)
      .def("motions", motions)
      .def("probes", probes)
      .def("field", field)
      .def("field_on", field_on)
      .def("summary", released(&Simulation::summary))
      .def("snapshot", [](Guarded& self) { return Snapshot{released(&Simulation::snapshot)(self)}; })
      .def("restore",
           [](Guarded& self, const Snapshot& to) { released (&Simulation::restore)(self, to.saved); })
      .def("save_checkpoint", released(&Simulation::save_checkpoint))
      .def("load_checkpoint", released(&Simulation::load_checkpoint));
}
