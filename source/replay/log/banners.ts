/** What a line of stars announces. */
export type Heading =
	| {readonly kind: 'play' | 'task' | 'handler'; readonly name: string}
	| {readonly kind: 'recap' | 'no-more-hosts'}
	| {readonly kind: 'check'};

/** The forms with a colon, and NOTIFIED, are those of Ansible 1. */
const named = /^(PLAY|TASK|RUNNING HANDLER|NOTIFIED):? \[(.*)]$/s;
const opening = /^(?:PLAY|TASK|RUNNING HANDLER) \[/;
const checkMark = ' [CHECK MODE]';
const kinds = {
	PLAY: 'play',
	TASK: 'task',
	'RUNNING HANDLER': 'handler',
	NOTIFIED: 'handler',
} as const;

const plain = new Map<string, Heading>([
	['PLAY RECAP', {kind: 'recap'}],
	['NO MORE HOSTS LEFT', {kind: 'no-more-hosts'}],
	['DRY RUN', {kind: 'check'}],
	['PLAY', {kind: 'play', name: ''}],
	['GATHERING FACTS', {kind: 'task', name: 'Gathering Facts'}],
]);

function withoutStars(line: string): string {
	// Most banners have a name in brackets, and the stars are all that follows it.
	const bracket = line.lastIndexOf(']') + 1;
	const rest = line.slice(bracket);
	const end = /^[ *]*$/.test(rest) ? bracket : bracket + rest.search(/\*|$/);
	const text = line.slice(0, end).trimEnd();
	return text.endsWith(checkMark) ? text.slice(0, -checkMark.length) : text;
}

export function parseHeading(line: string): Heading | undefined {
	const text = withoutStars(line);
	const match = named.exec(text);
	if (match) {
		return {kind: kinds[match[1] as keyof typeof kinds], name: match[2]!};
	}

	return text === 'PLAY' && text === line ? undefined : plain.get(text);
}

/** Whether it starts a banner whose name has a line break in it. */
export const opensHeading = (line: string): boolean => opening.test(line);

/** The text of a line in cowsay's speech bubble, and whether it is the last. */
export function parseBubble(line: string): {text: string; isLast: boolean} | undefined {
	const match = /^([</|\\]) (.*) [>\\|/]$/.exec(line.trimEnd());
	return match
		? {text: match[2]!.trim(), isLast: match[1] === '<' || match[1] === '\\'}
		: undefined;
}
