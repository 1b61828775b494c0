#pragma once

#include "reseed/io/stored_matrix.hpp"

namespace reseed {

/// Offers packed rows as the three arrays of a stored matrix, which unpack only what is read of them.
StoredMatrix as_stored(CountMatrix rows);

}  // namespace reseed
