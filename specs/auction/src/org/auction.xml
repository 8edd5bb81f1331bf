<?xml version="1.0" encoding="UTF-8"?>
<organisational-specification id="auction" os-version="1.0" xmlns="http://moise.sourceforge.net/os">

  <structural-specification>
    <role-definitions>
      <role id="auctioneer"/>
      <role id="bidder"/>
      <role id="bidderClone"><extends role="mirror_clone"/></role>
    </role-definitions>
    <group-specification id="auctionRoom">
      <roles>
        <role id="auctioneer" min="1" max="1"/>
        <role id="bidder" min="1"/>
        <role id="bidderClone"/>
      </roles>
      <links>
        <link from="bidderClone" to="bidder" type="mirrors"/>
      </links>
    </group-specification>
  </structural-specification>

  <functional-specification>
    <!-- One round. The auctioneer resets it for the next. -->
    <scheme id="bidding">
      <goal id="holdRound">
        <plan operator="sequence">
          <goal id="announce"/>
          <goal id="bid" ttf="1 day"/>
          <goal id="compare"/>
        </plan>
      </goal>
      <mission id="mAuctioneer" min="1" max="1">
        <goal id="announce"/>
        <goal id="compare"/>
      </mission>
      <mission id="mBidder" min="1">
        <goal id="bid"/>
      </mission>
    </scheme>
  </functional-specification>

  <normative-specification>
    <norm id="lead" type="obligation" role="auctioneer" mission="mAuctioneer"/>
    <norm id="takePart" type="obligation" role="bidder" mission="mBidder"/>
  </normative-specification>
</organisational-specification>
