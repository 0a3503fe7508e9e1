// Reads what Verilator prints and writes. A report of an unknown form is a std::runtime_error.
#pragma once

#include "rtl/cosim/pins.hpp"

namespace cubenoc {

std::vector<std::string> lines_of(const std::string& text);

/// Where Verilator keeps its runtime and its own SystemVerilog.
const std::string& verilator_include_folder();

// From its messages.

/// The first errors, each with the lines of source under it.
std::string first_errors(const std::string& output);
/// The parameters that were set, but that the top module lacks.
std::vector<std::string> undeclared_parameters(const std::string& output);
/// Whether the file's module was dropped, since an earlier file has one of that name.
bool is_duplicate(const std::string& output, const std::string& file);

// From its files.

/// The sources that the text of Vtop__verFiles.dat lists, without Verilator's own.
std::vector<std::string> sources_read(const std::string& record);
/// The pins that the text of Vtop.h declares, in its order.
std::vector<PinDeclaration> declared_pins(const std::string& header);
/// The cover properties in the text of a coverage file, as "router.sv:80 NAME", with their counts.
std::vector<std::pair<std::string, std::uint64_t>> cover_properties(const std::string& counts);

}  // namespace cubenoc
