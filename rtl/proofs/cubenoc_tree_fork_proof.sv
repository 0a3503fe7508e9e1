// A fork gives each flit to each of its branches exactly once, and to no other port, in whatever
// order and at whatever times the outputs take it.
module cubenoc_tree_fork_proof #(
    parameter int PORTS = 5
) (
    input logic             clk_i,
    // What the queue and the outputs would like to do.
    input logic             offer_i,
    input logic [PORTS-1:0] branches_i,
    input logic [PORTS-1:0] open_i
);

  logic rst_n = 1'b0;
  // The flit at the front, and the ports that have taken it in earlier cycles.
  logic valid_q;
  logic [PORTS-1:0] branches_q, taken_q, wanted, serve;
  logic pop;
  (* hierconn *) wire [PORTS-1:0] \dut.served_q ;

  assign serve = wanted & open_i;

  cubenoc_tree_fork #(.PORTS(PORTS)) dut (
      .clk_i,
      .rst_ni    (rst_n),
      .valid_i   (valid_q),
      .branches_i(branches_q),
      .wanted_o  (wanted),
      .serve_i   (serve),
      .pop_o     (pop)
  );

  always_ff @(posedge clk_i) begin
    rst_n <= 1'b1;
    if (!rst_n || !valid_q || pop) begin
      valid_q <= rst_n && offer_i;
      branches_q <= branches_i;
      taken_q <= '0;
    end else begin
      taken_q <= taken_q | serve;
    end
  end

  always_comb begin
    if (rst_n) begin
      never_twice : assert ((serve & taken_q) == '0);
      only_branches : assert (((serve | taken_q) & ~(valid_q ? branches_q : '0)) == '0);
      pops_when_all_have_it : assert (pop == (valid_q && (serve | taken_q) == branches_q));
      asks_for_all_the_rest : assert (!valid_q || (wanted | taken_q) == branches_q);
      // For the induction.
      assert (\dut.served_q == taken_q);
    end
  end

endmodule
