//===- Expressions.cpp - Affine expressions in a trace --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/Expressions.h"
#include "polymlir/Dialect/Poly/Schedule/DependenceGraph.h"
#include "polymlir/Isl/Spaces.h"

#include "llvm/ADT/StringExtras.h"

#include <format>

using namespace llvm;
using namespace polymlir;
using namespace polymlir::poly;

static bool startsIdentifier(char c) {
  return isAlpha(c) || c == '_' || !isASCII(c);
}

/// `text` with each identifier replaced by what `replace` returns for it.
static std::string
replaceIdentifiers(StringRef text,
                   function_ref<std::string(StringRef)> replace) {
  std::string result;
  while (!text.empty()) {
    StringRef token = text.take_front();
    if (startsIdentifier(text.front()))
      token = text.take_while(
          [](char c) { return startsIdentifier(c) || isDigit(c); });
    result += startsIdentifier(text.front()) ? replace(token) : token.str();
    text = text.drop_front(token.size());
  }
  return result;
}

/// What isl calls dimension `index` while it reads or prints an expression.
static std::string getPlaceholder(size_t index) {
  return std::format("_{}", index);
}

std::string poly::printExpression(const isl::aff &row,
                                  ArrayRef<std::string> names) {
  isl_aff *named = checked(row).release();
  for (size_t index : seq(names.size()))
    named = isl_aff_set_dim_name(named, isl_dim_in, index,
                                 getPlaceholder(index).c_str());
  std::string whole = toText(isl::multi_aff(checked(isl::manage(named))));
  StringRef text = StringRef(whole).rsplit("-> [(").second.rsplit(")]").first;
  return replaceIdentifiers(text, [&](StringRef identifier) {
    size_t index = 0;
    return identifier.starts_with("_") &&
                   to_integer(identifier.drop_front(), index)
               ? names[index]
               : identifier.str();
  });
}

/// `[p0] -> { S0[_0, _1] BEFORE text AFTER }`, for isl to read.
static std::string embed(StringRef text, const isl::space &space,
                         ArrayRef<std::string> names, StringRef before,
                         StringRef after) {
  if (size_t index = text.find_first_of("[]{}:;,#\"'");
      index != StringRef::npos)
    throw LegalityError{
        std::format("'{}' may not contain '{}'", text.str(), text[index])};
  SmallVector<std::string> parameters;
  for (unsigned index : seq(getSizeOrThrow(space.dim(isl::dim::param))))
    parameters.push_back(space.get_dim_id(isl::dim::param, index).get_name());
  std::string body = replaceIdentifiers(text, [&](StringRef identifier) {
    if (const auto *found = find(names, identifier); found != names.end())
      return getPlaceholder(found - names.begin());
    if (!is_contained(parameters, identifier) &&
        !is_contained({"and", "floor", "mod", "or"}, identifier))
      throw LegalityError{
          std::format("'{}' uses the unknown name '{}'; the iterators are {}",
                      text.str(), identifier.str(), join(names, ", "))};
    return identifier.str();
  });
  bool isNamed = holds(space.has_tuple_name(isl::dim::set));
  return std::format(
      "[{}] -> {{ {}[{}] {}{}{} }}", join(parameters, ", "),
      isNamed ? space.get_tuple_name(isl::dim::set) : "",
      join(map_to_vector(seq(names.size()), getPlaceholder), ", "),
      before.str(), body, after.str());
}

isl::aff poly::parseExpression(StringRef text, const isl::space &space,
                               ArrayRef<std::string> names) {
  if (const auto *found = find(names, text); found != names.end())
    return variable(space, found - names.begin());
  isl::multi_aff function =
      parseMultiAff(space.ctx(), embed(text, space, names, "-> [(", ")]"));
  throwIfOverQuota(space.ctx());
  if (function.is_null() || getDenominator(function.at(0)) != 1)
    throw LegalityError{std::format(
        "'{}' is not an affine expression with integer values", text.str())};
  // The identity restores the names of the dimensions.
  return checked(
      function.at(0).pullback(isl::multi_aff::identity_on_domain(space)));
}

isl::set poly::parseCondition(StringRef text, const isl::space &space,
                              ArrayRef<std::string> names) {
  isl::set set = parseSet(
      space.ctx(),
      text.contains('{') ? text.str() : embed(text, space, names, ": ", ""));
  throwIfOverQuota(space.ctx());
  if (!set.is_null())
    set = alignedTo(set, space.params());
  if (set.is_null() || !holds(set.get_space().is_equal(space)))
    throw LegalityError{
        std::format("'{}' is not an affine condition on the iterators {}",
                    text.str(), join(names, ", "))};
  return set;
}

std::optional<unsigned> poly::findNamingDim(const isl::aff &row) {
  std::optional<unsigned> innermost = getInnermostDim(row);
  for (unsigned dim : reverse(seq(innermost ? *innermost + 1 : 0)))
    if (getCoefficient(row, isl::dim::in, dim) != 0)
      return dim;
  return innermost;
}

SmallVector<std::string> poly::getOuterLoopNames(unsigned depth) {
  return map_to_vector(
      seq(depth), [](unsigned level) { return std::format("loop{}", level); });
}
