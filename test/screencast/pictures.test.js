import {Buffer} from 'node:buffer';
import {Blob, Face} from 'harfbuzzjs';
import {expect, test} from 'vitest';
import {formatOf} from '../../source/screencast/formats.js';
import {defaultArguments, fatalRollout} from '../helpers/screen.js';
import {decodeGif, failingRun, playCast, record, svgTextsAt} from './helpers.js';

/** Encodes screens of plain or coloured lines, a second each. */
async function encode(name, screens, {columns = 6, scale = 1} = {}) {
	const {default: start} = await formatOf(name).load();
	const chunks = [];
	const film = {
		title: 'Test',
		columns,
		rows: screens[0].length,
		theme: 'dark',
		scale,
		milliseconds: screens.length * 1000,
		loops: true,
		isStill: false,
	};
	const encoder = start(film, chunk => chunks.push(Buffer.from(chunk)));
	for (const [index, lines] of screens.entries()) {
		encoder.add({
			lines,
			start: index * 1000,
			end: (index + 1) * 1000,
			markers: [],
		});
	}

	encoder.end();
	return Buffer.concat(chunks);
}

const renamed = name => ({
	...fatalRollout,
	'site.yml': fatalRollout['site.yml']
		.replace('name: Deploy', `name: ${JSON.stringify(name)}`)
		.replace('name: Rollout', `name: ${JSON.stringify(name)}`),
});

test('a GIF, an SVG and a cast of one call last equally long', async () => {
	const {read, text} = await record([...failingRun, '-o', 'a.gif', '-o', 'a.svg', '-o', 'a.cast']);
	const {seconds} = await playCast(text('a.cast'));
	const {delays, loops} = decodeGif(read('a.gif'));
	expect(delays.reduce((sum, delay) => sum + delay, 0) / 100).toBe(seconds);
	expect(loops).toBe(true);
	expect(new Set(text('a.svg').match(/dur="\d+ms" \w+="\w+"/g))).toEqual(
		new Set([`dur="${Math.round(seconds * 1000)}ms" repeatCount="indefinite"`]),
	);
});

test('--once plays once, and no frame is so brief that a browser would slow it down', async () => {
	const {read, text} = await record([
		...failingRun,
		'--once',
		'--speed',
		'60',
		'--hold',
		'0',
		'-o',
		'a.gif',
		'-o',
		'a.svg',
	]);
	const {delays, loops} = decodeGif(read('a.gif'));
	expect(loops).toBe(false);
	expect(Math.min(...delays)).toBeGreaterThanOrEqual(2);
	expect(text('a.svg')).not.toContain('indefinite');
});

test('the patches of a GIF add up to its last frame', async () => {
	const last = ['a\u001B[4m \u001B[0m日\u001B[38;5;166mbc', '\u001B[1;48;5;236m x\u001B[0m│'];
	const [patched, direct] = await Promise.all(
		[[['日本語', 'abcdef'], ['a 日bc', ' x│y'], last], [last]].map(async screens =>
			decodeGif(await encode('a.gif', screens)),
		),
	);
	expect(Buffer.from(patched.pixels).equals(direct.pixels)).toBe(true);
});

test('a frame with more colours than a GIF has is still drawn', async () => {
	const line = Array.from({length: 200}, (_, index) => `\u001B[38;5;${16 + index}m█`).join('');
	const {colourAt} = decodeGif(await encode('a.gif', [[line]], {columns: 200}));
	expect(colourAt(30, 25)).toBe('0,0,95,255');
	expect(colourAt(2010, 25)).toMatch(/,255$/);
});

test.each([0.5, 0.7, 1, 1.5, 2])('lines and blocks join without a gap at scale %d', async scale => {
	const {width, height, colourAt} = decodeGif(
		await encode('a.gif', [['╭─╮ ▄▄', '│ │ ██', '╰─╯ ▀▀']], {scale}),
	);
	const paper = colourAt(2, 2);
	const reached = new Set();
	const flood = start => {
		const isPaper = ([x, y]) => colourAt(x, y) === paper;
		const queue = [start];
		for (const [x, y] of queue) {
			if (
				x > 0 &&
				y > 0 &&
				x < width &&
				y < height &&
				!reached.has(`${x},${y}`) &&
				isPaper([x, y]) === isPaper(start)
			) {
				reached.add(`${x},${y}`);
				queue.push([x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]);
			}
		}
	};

	let regions = 0;
	for (let y = 2; y < height * 0.85; y++) {
		for (let x = 2; x < width - 2; x++) {
			regions += reached.has(`${x},${y}`) ? 0 : 1;
			flood([x, y]);
		}
	}

	// The paper, the frame, the inside of the frame and the block.
	expect(regions).toBe(4);
});

test('an animated SVG shows at each moment what a still of that moment does', async () => {
	const {text, folder} = await record([...failingRun, '-o', 'a.svg', '-o', 'a.cast']);
	const {screens, seconds} = await playCast(text('a.cast'));
	await Promise.all(
		screens.slice(-5).map(async ({start}) => {
			const still = await record(
				[...failingRun, '--at', `${(start + 0.1).toFixed(2)}s`, '-o', `${start}.svg`],
				{folder},
			);
			expect(still.text(`${start}.svg`)).not.toContain('<animate');
			expect(svgTextsAt(text('a.svg'), (start + 0.1) / seconds)).toEqual(
				svgTextsAt(still.text(`${start}.svg`), 0),
			);
		}),
	);
});

test.each([
	[failingRun, 'start', 'Nothing has run yet.'],
	[failingRun, 'step:2', '"Deploy" changed h01 and h02.'],
	[failingRun, 'batch:1', '>"Return to service" '],
	[failingRun, 'end', 'What the recap hides'],
	[['any-errors-fatal'], 'beat:4', '>4/'],
])('--at chooses the moment of a still: %j %s', async (args, moment, wanted) => {
	const {text} = await record([...args, '--at', moment, '-o', 'a.svg']);
	expect(text('a.svg')).toContain(wanted);
});

test('--size and --scale set the size of each picture alike', async () => {
	const {read, text} = await record([
		...failingRun,
		'--size',
		'80x24',
		'--scale',
		'2',
		'--theme',
		'light',
		'--batches',
		'2',
		'-o',
		'a.png',
		'-o',
		'a.gif',
		'-o',
		'a.svg',
	]);
	const {width, height, colourAt} = decodeGif(read('a.gif'));
	expect([width, height, colourAt(5, 5)]).toEqual([1664, 1128, '255,255,255,255']);
	expect([
		read('a.png').toString('latin1', 1, 4),
		read('a.png').readUInt32BE(16),
		read('a.png').readUInt32BE(20),
	]).toEqual(['PNG', width, height]);
	expect(text('a.svg')).toContain(`width="${width}" height="${height}"`);
});

test('an SVG carries a font with every character of its text, and refers to nothing outside', async () => {
	const {text, stderr} = await record([...defaultArguments, '-o', 'a.svg'], {
		files: renamed('Déployer Привет'),
	});
	const svg = text('a.svg');
	expect(stderr).toBe('');
	expect(svg.replace('http://www.w3.org/2000/svg', '')).not.toMatch(/https?:|href|url\((?!data:)/);
	for (const [weight, pattern] of [
		[400, /<text(?![^>]*class)[^>]*>(.*?)<\/text>/g],
		[700, /class="b">(.*?)<\/text>/g],
	]) {
		const font = Buffer.from(
			new RegExp(`font-weight:${weight};src:url\\(data:font/ttf;base64,(.*?)\\)`).exec(svg)[1],
			'base64',
		);
		const carried = String.fromCodePoint(...new Face(new Blob(font)).collectUnicodes());
		const used = [...svg.matchAll(pattern)].map(match => match[1]).join('');
		expect(used).toContain('Déployer Привет');
		expect([...used].filter(character => !carried.includes(character))).toEqual([]);
	}
});

test('names stay text', async () => {
	const {text} = await record([...defaultArguments, '-o', 'a.svg', '-o', 'a.cast'], {
		files: renamed('<script>&]]>\u001B]0;x\u0007\uFFFF'),
	});
	expect(text('a.svg')).toContain('&lt;script&gt;&amp;]]&gt;');
	expect(new Set(text('a.svg').match(/<[^ />]+/g))).toEqual(
		new Set(['<svg', '<title', '<rect', '<g', '<animate', '<text', '<path', '<style']),
	);
	expect(text('a.svg').replaceAll('\n', '')).not.toMatch(/[\p{Cc}\uFFFF]/u);
	expect(text('a.cast')).toContain('<script>&]]>');
	expect(text('a.cast')).not.toMatch(/\\u001b]|\\u0007/);
});

test('a character that the font lacks is reported for each picture, and stays in text', async () => {
	const {stderr, exitCode, text} = await record(
		[...defaultArguments, '--batches', '1', '-o', 'a.png', '-o', 'a.svg', '-o', 'a.cast'],
		{files: renamed('配备 e\u0301')},
	);
	expect(exitCode).toBe(0);
	expect(stderr.trimEnd().split('\n')).toEqual([
		'warning: The bundled font lacks 配 (U+914D), 备 (U+5907). There a.png shows an empty box.',
		"warning: The bundled font lacks 配 (U+914D), 备 (U+5907). There a.svg relies on the viewer's own fonts.",
	]);
	expect(text('a.svg')).toMatch(/textLength="40"[^>]*>配备</);
});

test('a no_log value reaches no recording', async () => {
	const tasks = [
		{command: 'login {{ token }}', no_log: true},
		{name: 'Tell {{ token }}', fail: 'msg="bad {{ token }}"'},
	];
	const files = {'site.yml': JSON.stringify([{hosts: 'all', gather_facts: false, tasks}])};
	const {text} = await record(
		['site.yml', '--hosts', '2', '-e', 'token=hunter2secret', '-o', 'a.cast', '-o', 'a.svg'],
		{files},
	);
	expect(text('a.cast')).toContain('bad ****');
	expect(text('a.cast') + text('a.svg')).not.toContain('hunter2');
});
