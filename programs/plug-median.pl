#!/usr/bin/env perl
# The running median of each smart plug's load, over readings in the layout of the DEBS 2014 Grand Challenge.
#
# In:  [id,]timestamp,value,property,plug,household,house   with commas or blanks between
# Out: timestamp, house-household-plug, loads so far, their median in W   with tabs between
#
# A reading of work (property 0) repeats its plug's figures. Until a plug's first load, both are 0.
# With an argument, it prints only each plug's first load in every period of that many seconds.
use strict;
use warnings;

my $period = shift // 0;
my %printed;  # By plug, the last period.
my %loads;    # By plug, in ascending order.
my $unread = '';

sub answer {
    my ($line) = @_;
    $line =~ tr/,/ /;
    my ($time, $value, $property, $plug, $household, $house) = (split ' ', $line)[-6 .. -1];
    die "Not a reading: $_[0]\n" unless defined $time;
    my $key    = "$house-$household-$plug";
    my $sorted = $loads{$key} ||= [];
    if ($property == 1) {
        my ($low, $high) = (0, scalar @$sorted);
        while ($low < $high) {
            my $middle = ($low + $high) >> 1;
            if   ($sorted->[$middle] <= $value) { $low  = $middle + 1 }
            else                                { $high = $middle }
        }
        splice @$sorted, $low, 0, 0 + $value;
    }
    if ($period) {
        my $now = int($time / $period);
        return '' if $property != 1 || ($printed{$key} // -1) == $now;
        $printed{$key} = $now;
    }
    my $count  = @$sorted;
    my $median = $count && ($sorted->[($count - 1) >> 1] + $sorted->[$count >> 1]) / 2;
    return sprintf "%s\t%s\t%d\t%.4f\n", $time, $key, $count, $median;
}

# It answers whatever has come in one write, so it neither holds lines back nor makes a system call for each.
$| = 1;
while (sysread STDIN, $unread, 16384, length $unread) {
    my $whole = substr $unread, 0, rindex($unread, "\n") + 1, '';
    print join '', map { answer($_) } split /\n/, $whole;
}
print answer($unread) if length $unread;
