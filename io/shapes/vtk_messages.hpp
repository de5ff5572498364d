// Keeps what VTK would print, so that it can become part of an Error instead.
#pragma once

#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>

#include <mutex>
#include <string>

namespace ostro {

/// VTK's output window is global, so a second thread waits until the first is done with it.
class VtkMessages {
 public:
  VtkMessages() : previous_(vtkOutputWindow::GetInstance()), were_on_(vtkObject::GetGlobalWarningDisplay()) {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkObject::GlobalWarningDisplayOn();
    vtkOutputWindow::SetInstance(window_);
  }
  VtkMessages(const VtkMessages&) = delete;
  VtkMessages& operator=(const VtkMessages&) = delete;
  ~VtkMessages() {
    vtkOutputWindow::SetInstance(previous_);
    vtkObject::SetGlobalWarningDisplay(were_on_);
  }

  /// Returns the first error, without VTK's source line and object address, or an empty text.
  [[nodiscard]] std::string first_error() const {
    const std::string all = window_->GetOutput();
    const std::size_t start = all.find("ERROR:");
    if (start == std::string::npos) return {};
    const std::size_t address_end = all.find("): ", start);
    const std::size_t text = address_end == std::string::npos ? start : address_end + 3;
    std::string line = all.substr(text, std::min<std::size_t>(all.find('\n', text) - text, 200));
    for (char& letter : line) {
      if (letter < ' ' || letter > '~') letter = ' ';  // It may quote the file.
    }
    return line.empty() ? "unknown error" : line;
  }

 private:
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex shared;
    return shared;
  }

  std::lock_guard<std::recursive_mutex> lock_{mutex()};
  vtkNew<vtkStringOutputWindow> window_;
  vtkSmartPointer<vtkOutputWindow> previous_;
  int were_on_;
};

}  // namespace ostro
