// Two ways to stop a rollout once it has lost a host, which several kinds of finding advise.

export const countLosses = {
	fix:
		'Start the play with assert: {that: ansible_play_hosts == ansible_play_hosts_all}, ' +
		'so that the next batch stops the run.',
	catch:
		'That stops at the first lost host whatever the budget, and marks the next batch failed. ' +
		'Nothing checks the last batch, so guard any later play too.',
};

export const countBeforeNextPlay = {
	fix:
		'End the earlier play with a task that sets a fact. Start the later play with an assert ' +
		'that every host of the earlier one has that fact in hostvars.',
	catch:
		'The later play can then not be run alone. ' +
		'An assert on ansible_play_hosts is no help here, since it sees only its own play.',
};
