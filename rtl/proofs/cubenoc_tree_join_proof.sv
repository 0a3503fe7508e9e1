// A join takes one flit from each child or from none, and only when all have one. Each join gives one
// result, in the order of the joins, which is the reduction of exactly the flits that were taken.
module cubenoc_tree_join_proof #(
    parameter  int OPERATION = 1,
    localparam int PORTS     = 3,
    localparam int FLIT_BITS = 2 + 32
) (
    input logic                clk_i,
    input logic [PORTS-1:0]    children_i,
    input logic [PORTS-1:0]    waiting_i,
    input logic [PORTS*32-1:0] payloads_i,
    input logic                pop_i
);

  logic rst_n = 1'b0;
  logic [PORTS-1:0] waiting, take;
  logic [PORTS*FLIT_BITS-1:0] flits;
  logic valid, pop, fires, any;
  logic [FLIT_BITS-1:0] result;
  logic signed [31:0] expected, operand;
  // The results that are due, the oldest first.
  logic [1:0] count_q;
  logic [FLIT_BITS-1:0] first_q, second_q;

  (* hierconn *) wire [1:0] \dut.used_q ;
  (* hierconn *) wire \dut.u_results.read_slot_q[0] , \dut.u_results.write_slot_q[0] ;
  (* hierconn *) wire [FLIT_BITS-1:0] \dut.u_results.u_memory.data_q[0] , \dut.u_results.u_memory.data_q[1] ;
  wire read_slot = \dut.u_results.read_slot_q[0] ;

  assign waiting = waiting_i & children_i;
  assign pop = pop_i && valid;
  assign fires = take != '0;

  always_comb begin
    expected = '0;
    any = 1'b0;
    for (int p = 0; p < PORTS; p++) begin
      flits[p*FLIT_BITS+:FLIT_BITS] = {2'(OPERATION), payloads_i[p*32+:32]};
    end
    // The first operand comes last, as in the adder. A solver is slow to regroup a sum.
    for (int p = PORTS - 1; p >= 0; p--) begin
      operand = payloads_i[p*32+:32];
      if (take[p]) begin
        if (!any) expected = operand;
        else if (OPERATION == 1) expected = operand + expected;
        else if (OPERATION == 2 ? operand < expected : operand > expected) expected = operand;
        any = 1'b1;
      end
    end
  end

  cubenoc_tree_join #(.PORTS(PORTS), .HEADER_BITS(2), .PAYLOAD_BITS(32), .OPERATION_LSB(0)) dut (
      .clk_i,
      .rst_ni   (rst_n),
      .children_i,
      .waiting_i(waiting),
      .flits_i  (flits),
      .take_o   (take),
      .valid_o  (valid),
      .result_o (result),
      .pop_i    (pop)
  );

  always_ff @(posedge clk_i) begin
    rst_n   <= 1'b1;
    count_q <= rst_n ? count_q + fires - pop : '0;
    if (pop) first_q <= second_q;
    if (fires && count_q == pop) first_q <= {2'(OPERATION), expected};
    if (fires) second_q <= {2'(OPERATION), expected};
  end

  always_comb begin
    if (rst_n) begin
      one_from_each_child : assert (!fires || (take == children_i && waiting == children_i));
      waits_only_for_room : assert (fires || waiting != children_i || children_i == '0 || count_q == 2);
      one_result_a_join : assert (valid == (count_q != '0) && count_q <= 2);
      gives_the_reduction : assert (!valid || result == first_q);
      // For the induction.
      assert (\dut.used_q == count_q);
      assert ((read_slot != \dut.u_results.write_slot_q[0] ) == (count_q == 1));
      assert (count_q != 2 ||
              second_q == (read_slot ? \dut.u_results.u_memory.data_q[0] : \dut.u_results.u_memory.data_q[1] ));
    end
  end

endmodule
