// VTK's XML readers, made to read appended data with any version of expat.
//
// At <AppendedData, VTK feeds expat the rest of the tag in small pieces, and stops reading once expat has
// reported the tag. Since version 2.6, expat puts off an unfinished tag until much more input has come
// (libexpat issue 840). A VTK without the patch for its issue 19258, such as Ubuntu's 9.1, then reads on and
// takes the data for XML. Here it stops as soon as it has seen the tag itself, and expat reports the tag when
// it is told that the input has ended.
#pragma once

#include <vtkObjectFactory.h>
#include <vtkXMLDataParser.h>

#include <algorithm>
#include <string_view>

#include "io/shapes/input_file.hpp"

namespace ostro {

/// Refuses a file that lacks its last tag. VTK would fill what is missing of raw data with whatever lay in
/// memory.
inline void require_whole_vtk_file(const InputFile& file) {
  const std::uint64_t size = file.checked_size();
  if (file.bytes(0, 5) == "# vtk") file.refuse("is in VTK's legacy format. Save it in the XML format");
  if (file.bytes(size - std::min<std::uint64_t>(size, 4096), 4096).find("</VTKFile>") == std::string::npos)
    file.refuse("is truncated, or not a VTK file: it ends without `</VTKFile>`. Export or copy it again");
}

class AppendedDataParser final : public vtkXMLDataParser {
 public:
  static AppendedDataParser* New() { VTK_STANDARD_NEW_BODY(AppendedDataParser); }

 protected:
  int ParsingComplete() override {
    const bool has_seen_tag = AppendedDataMatched == int(std::string_view("<AppendedData").size());
    return has_seen_tag ? 1 : vtkXMLDataParser::ParsingComplete();
  }
};

/// This takes the place of a serial reader, as in vtkNew<VtkXmlReader<vtkXMLImageDataReader>>.
template <class Reader>
class VtkXmlReader final : public Reader {
 public:
  static VtkXmlReader* New() { VTK_STANDARD_NEW_BODY(VtkXmlReader); }

 protected:
  void CreateXMLParser() override {
    if (this->XMLParser != nullptr) this->DestroyXMLParser();
    this->XMLParser = AppendedDataParser::New();
  }
};

}  // namespace ostro
