import type {PageContents} from '../contents.js';
import type {FromWorker, Look, Picture} from '../messages.js';
import {FileEditor} from './editor.js';
import {GuardedWorker} from './guarded-worker.js';
import {listenForInput} from './inputs.js';
import {PageScreen} from './screen.js';

const part = <Kind extends HTMLElement>(id: string) => document.querySelector<Kind>(`#${id}`)!;

const {contents, workerCode, isPresenting} = JSON.parse(part('contents').textContent) as {
	contents: PageContents;
	workerCode: string;
	isPresenting: boolean;
};
const room = part('room');
const screen = new PageScreen(room, part('grid'));
const isLight = matchMedia('(prefers-color-scheme: light)');
const isStill = matchMedia('(prefers-reduced-motion: reduce)');
const present = part<HTMLButtonElement>('present');
const progressName = `rollscope progress: ${contents.title}`;

/** A sandboxed frame has no storage and no history, and does without. */
function unlessSandboxed<Result>(work: () => Result): Result | undefined {
	try {
		return work();
	} catch {
		return undefined;
	}
}

const look = (): Look => ({
	...screen.fit(),
	theme: isLight.matches ? 'light' : 'dark',
	hasMotion: !isStill.matches,
	isPresenting: present.ariaPressed === 'true',
});

let hasDrawn = false;
/** After a hang the editor keeps the text that caused it, so that the reader can mend it. */
let isRestart = false;

function showPicture(picture: Picture): void {
	const {paper, spoken, address} = picture;
	screen.draw(picture);
	hasDrawn = true;
	document.body.style.setProperty('--paper', paper.background);
	document.body.style.setProperty('--text', paper.text);
	const sentences = spoken.join('\n');
	if (part('spoken').textContent !== sentences) {
		part('spoken').textContent = sentences;
	}

	if (location.hash.slice(1) !== address) {
		unlessSandboxed(() => {
			history.replaceState(undefined, '', `#${address}`);
		});
	}
}

function onMessage(message: FromWorker): void {
	if (message.kind === 'picture') {
		showPicture(message.picture);
	} else if (message.kind === 'files' && !isRestart) {
		editor.offer(message.files, message.opensEditor);
	} else if (message.kind === 'progress') {
		unlessSandboxed(() => {
			localStorage.setItem(progressName, message.text);
		});
	}

	isRestart &&= message.kind !== 'files';
}

function onStatus(text: string): void {
	part('status').textContent = text;
}

const worker = new GuardedWorker(workerCode, {
	onMessage,
	onStatus,
	onEnded(reason) {
		onStatus(reason);
		// A page that hangs as it opens would only do so again.
		if (hasDrawn) {
			isRestart = true;
			start();
		}
	},
});

const editor = new FileEditor(
	{panel: part('editor'), toggle: part('edit'), names: part('names'), text: part('text')},
	files => {
		onStatus('');
		worker.send({kind: 'edit', files});
	},
);

function start(): void {
	hasDrawn = false;
	const progress = unlessSandboxed(() => localStorage.getItem(progressName)) ?? undefined;
	worker.start({kind: 'start', contents, look: look(), address: location.hash.slice(1), progress});
}

function sendLook(): void {
	worker.send({kind: 'look', look: look()});
}

present.ariaPressed = String(isPresenting);
start();
listenForInput(room, screen, input => {
	worker.send({kind: 'input', input});
});
new ResizeObserver(sendLook).observe(room);
isLight.addEventListener('change', sendLook);
isStill.addEventListener('change', sendLook);
globalThis.addEventListener('hashchange', () => {
	worker.send({kind: 'address', address: location.hash.slice(1)});
});
present.addEventListener('click', () => {
	present.ariaPressed = String(present.ariaPressed !== 'true');
	sendLook();
	room.focus();
});
for (const button of document.querySelectorAll<HTMLElement>('[data-key]')) {
	button.addEventListener('click', () => {
		worker.send({kind: 'input', input: {kind: 'key', key: button.dataset.key!}});
		room.focus();
	});
}

// In a frame, the page around it keeps the focus until the reader clicks.
if (globalThis.self === globalThis.top) {
	room.focus();
}
