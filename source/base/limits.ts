/** Input past one of these is refused. docs/limits.md lists them. */
export const limits = {
	fileBytes: 32 * 1024 * 1024,
	nesting: 200,
	aliasNodes: 1_000_000,
	yamlEntries: 1_000_000,
	hosts: 200_000,
	hostMentions: 5_000_000,
	groupsOfHost: 2000,
	includeDepth: 100,
	tasks: 200_000,
	loopItems: 200_000,
	stringLength: 10_000_000,
	steps: 1_000_000,
	regexMilliseconds: 1000,
} as const;
