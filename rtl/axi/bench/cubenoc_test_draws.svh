  // The random numbers of one part of the test. `goes` is false if a channel stalls in this cycle.
  logic [31:0] random;
  int stall_quarters;

  function automatic logic [DATA_BITS-1:0] data_of(input logic [31:0] from);
    logic [31:0] word;
    logic [DATA_BITS-1:0] data;
    word = cubenoc_test_pkg::stir(from);
    data = '0;
    for (int w = 0; w * 32 < DATA_BITS; w++) data = DATA_BITS'({data, word + 32'(w) * 32'h9e3779b9});
    data_of = data;
  endfunction

  function automatic logic [USER_BITS-1:0] user_of(input logic [31:0] from);
    user_of = USER_BITS'({from, from * 32'h9e3779b1} >> 7);
  endfunction

  function automatic int draw(input int limit);
    random = random + 32'h9e3779b9;
    draw = cubenoc_test_pkg::stir(random) % limit;
  endfunction

  function automatic logic goes();
    goes = draw(4) >= stall_quarters;
  endfunction
