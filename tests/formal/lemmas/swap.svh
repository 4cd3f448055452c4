// What induction needs to know in swap_proof. All of it is asserted, none assumed.

// Where the last write is, and what the copier has in flight.
always_ff @(posedge clk_i) begin
  automatic logic       is_b   = swap.page_b == page_t'(page_q);
  automatic logic       moving = swap.active && (is_b || swap.page_a == page_t'(page_q));
  automatic logic [1:0] a      = {swap.frame_a.nvm, swap.frame_a.index[0]};
  automatic logic [1:0] b      = {swap.frame_b.nvm, swap.frame_b.index[0]};
  automatic logic       busy   = copy_valid && int'(u_copy.step_q) == int'(line_q);
  automatic logic       unread = progress_t'(line_q) >= locked ||
                                 (busy && !copy.write && (is_b || !u_copy.side_b_q));
  if (!rst && int'(page_q) < Pages) begin
    if (!moving) assert (cells_q[table_q[page_q]] == truth_q);
    else if (progress_t'(line_q) < moved) assert (cells_q[is_b ? a : b] == truth_q);
    else if (unread) assert (cells_q[is_b ? b : a] == truth_q);
    else assert (carried_q[SlotBits'({line_q, is_b})] == truth_q);
  end
  if (!rst) begin
    if (swap.active) begin
      assert (moved <= locked && int'(locked) <= Lines && int'(locked) - int'(moved) <= Window);
    end
    assert (u_copy.busy_q == (reading_q | u_copy.arrived_q | writing_q));
    assert ((reading_q & u_copy.arrived_q) == 0);
    assert (((reading_q | u_copy.arrived_q) & writing_q) == 0);
    assert ((fetching_q & ~writing_q) == 0 && (swap.active || (u_copy.busy_q == 0 && !copy_valid)));
    for (int s = 0; s < Slots; s++) begin
      assert (!(u_copy.arrived_q[s] || writing_q[s]) ||
              u_copy.u_buffer.words_q[2*s][0] == carried_q[s]);
    end
  end
end

// The engine's pages and frames, and the copier's place in each of its slots.
always_ff @(posedge clk_i) begin
  automatic logic [2:0] state = u_engine.state_q;
  automatic logic       second = u_engine.second_q, skips;
  automatic logic [1:0] a = 2'(swap.page_a), b = 2'(swap.page_b), seen[Pages];
  automatic logic [1:0] from_a = {swap.frame_a.nvm, swap.frame_a.index[0]};
  automatic logic [1:0] from_b = {swap.frame_b.nvm, swap.frame_b.index[0]};
  seen  = table_q;
  skips = state == 4 && !probing;
  if (!rst) begin
    assert (state <= 4 && (!served_q || probing));
    assert (idle || {swap.page_a, swap.page_b} == {page_t'(a), page_t'(b)});
    if (state > 1 || (state == 1 && second)) begin
      assert (a != b && int'(a) < Pages && swap.frame_a == frame_of(from_a));
    end
    if (state == 1 && second) assert (table_q[a] == from_a);
    if (state > 1) begin
      assert (int'(b) < Pages && swap.frame_b == frame_of(from_b) && (state != 2 || !second));
      assert (table_q[a] == (state == 4 || (state == 3 && (second || served_q)) ? from_b : from_a));
      assert (table_q[b] == (state == 4 || (state == 3 && second && served_q) ? from_a : from_b));
      {seen[a], seen[b]} = {from_a, from_b};
    end
    assert ((4'b1 << seen[0] | 4'b1 << seen[1] | 4'b1 << seen[2]) == 4'b0111);
    for (int p = 0; p < Pages; p++) begin
      automatic logic owned = state == 4 &&
          (2'(p) == b ? second || served_q : 2'(p) == a && second && served_q);
      if (!seen[p][1]) assert (owners_q[seen[p][0]] == (!owned ? 2'(p) : 2'(p) == b ? a : b));
    end
    assert (state != 3 || (int'(moved) == Lines && u_copy.busy_q == 0));
    assert (!(skips && served_q));

    if (copy_valid) begin
      assert (int'(u_copy.step_q) == (copy.write ? int'(moved) : int'(locked) - 1));
      assert (moved < locked);
    end
    for (int s = 0; s < Slots; s++) begin
      automatic logic asked = 1'b0;
      for (int line = s / 2; line < Lines; line += Window) begin
        automatic logic its = copy_valid && int'(u_copy.step_q) == line;
        automatic logic first_done = u_copy.side_b_q && s % 2 == int'(copy.write);
        if (line >= int'(moved) && line < int'(locked)) asked = !its || first_done != copy.write;
        if (swap.active && its && !copy.write) assert (!writing_q[s]);
        if (swap.active && its && copy.write) begin
          assert (first_done ? !reading_q[s] : u_copy.arrived_q[s]);
        end
      end
      assert ((reading_q[s] || u_copy.arrived_q[s]) == (swap.active && asked));
    end
    if (!swap.active && !$past(swap.active) && !$past(rst)) assert (moved == 0 && locked == 0);
  end
end
