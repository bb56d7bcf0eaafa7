export const GOOGLECALENDAR = {
  CREATE_EVENT:
    'schedule a meeting with someone; book a call tomorrow; put it on my calendar; set up a one on one; ' +
    'add an appointment; block time for focus; send a calendar invite; create a recurring weekly event; ' +
    'arrange lunch with someone; set up a video call with a meet link; hold an hour on friday; ' +
    'add an all day event; invite people to a new meeting; schedule time with someone; ' +
    'mark a day off on my calendar; organize a session; coffee with someone on friday at 9am; ' +
    'invite the team to a demo on thursday; plan a dinner next week; schedule a review or workshop; ' +
    'get everyone together on tuesday; add my flight or a birthday to the calendar; ' +
    'note down the doctor appointment; pencil in a session at 6pm; create a weekly check-in; ' +
    'meet with someone on monday; add a deadline or reminder to my calendar; reserve a room',
  QUICK_ADD: 'quick add an event from text',
  EVENTS_LIST:
    'what is on my calendar today; show my schedule for the week; what meetings do I have tomorrow; ' +
    'when is my next meeting; list upcoming events; what does my day look like; ' +
    'do I have anything on friday; get my agenda; how many meetings did I have; check my calendar; ' +
    'what is coming up; what is planned; run me through my day; who am I meeting on wednesday; ' +
    'what is after this meeting; what am I doing this weekend; any plans tonight; ' +
    'what appointments are left today; summarize my week',
  FIND_EVENT:
    'find the meeting with someone; when is my appointment; search my calendar; ' +
    'what time is the interview; when did I last meet someone; look up an event by title; ' +
    'do I have a meeting with someone coming up; when is the next demo or review',
  EVENTS_GET:
    'get the details of the meeting; who is attending the event; who accepted the invite; ' +
    'what is the link for the call; where is the meeting',
  EVENTS_INSTANCES: 'list the occurrences of a recurring meeting; when does the weekly event repeat',
  EVENTS_LIST_ALL_CALENDARS: 'show events across all my calendars',
  PATCH_EVENT:
    'reschedule the meeting; move my call to tomorrow; push the meeting back an hour; ' +
    'change the time of the event; add someone to the meeting; invite another guest to the event; ' +
    'accept the invitation; decline the meeting; rsvp yes or maybe; change the location of the meeting; ' +
    'rename the event; make the meeting longer or shorter; add a video link or agenda to the invite; ' +
    "update the event; move my appointment earlier or later; move friday's review to the morning; " +
    'delay the demo by 30 minutes; start the meeting an hour later; do the interview on friday instead; ' +
    'make the call virtual; add a link or notes to the meeting on my calendar; ' +
    'tell the organizer I will attend; change the description of the event; ' +
    'find another time for the meeting; turn down the invite',
  UPDATE_EVENT: 'update the event; change the duration of the meeting',
  REMOVE_ATTENDEE: 'remove someone from the meeting; uninvite a guest; take someone off the invite',
  EVENTS_MOVE:
    'move the event to another calendar; transfer it from my personal calendar to my work calendar',
  DELETE_EVENT:
    'cancel the meeting; delete the event; remove the appointment from my calendar; ' +
    'call off the call tomorrow; clear my afternoon; cancel my one on one; take it off my calendar; ' +
    'we do not need the meeting anymore; free up my monday; cancel my 2pm; the meeting is off',
  FIND_FREE_SLOTS:
    'when am I free; find a time that works for everyone; find an open slot; am I available tomorrow; ' +
    'when can we meet; check my availability; do I have a free hour; look for a gap in my schedule; ' +
    'suggest meeting times; do I have time; find 30 minutes for me and someone next week; ' +
    'what is the earliest we could meet; when could I fit it in tomorrow; what times are open; ' +
    'what is the best time for a meeting',
  FREE_BUSY_QUERY:
    "is someone busy; check a colleague's availability; is the room booked; get free busy information; " +
    'check for conflicts at 3pm; does 11am work for the whole team',
  GET_CURRENT_DATE_TIME: "what time is it; what is today's date; what day is it; current time in a time zone",
  LIST_CALENDARS: 'what calendars do I have; list my calendars; which calendars am I subscribed to',
  GET_CALENDAR: 'what time zone is my calendar in',
  DUPLICATE_CALENDAR: 'create a new calendar; make a separate calendar for a project',
  PATCH_CALENDAR: "rename my calendar; change the calendar's time zone",
  CALENDARS_DELETE: 'delete an entire calendar',
  ACL_LIST: 'who can see my calendar; who has access to the calendar',
  ACL_INSERT: 'share my calendar with someone; give someone access to my calendar',
  ACL_DELETE: "stop sharing my calendar; revoke someone's access to my calendar",
};
