"""English words that count as one term: irregular forms, and the swaps that a paraphrase commonly makes."""

_GROUPS = """
2 two; 3 three; 4 four; 5 five; 6 six; 7 seven; 8 eight; 9 nine; 10 ten; 11 eleven; 12 twelve
bring brought; catch caught; come came; draw drew drawn; fly flew; fight fought; go went; hide hidden; lose lost
lead led; meet met; pay paid; run ran; sing sang; send sent; sell sold; spend spent; speak spoke spoken
teach taught; win won; write wrote written; child children; man men; woman women; people person individual
begin began begun start commence; end finish conclude; buy bought purchase acquire; build built construct
choose chose chosen select pick; create develop invent; die died death; live reside inhabit
increase rise risen grow grew grown; decrease fall fell decline drop reduce; need require; help assist aid
try attempt; aim goal purpose; change alter modify; fix repair; examine investigate; prevent avoid
cost price charge; happen arise; problem issue; method technique approach; kind type sort; job occupation
big large huge; biggest largest greatest highest; smallest lowest; quick fast rapid; difficult hard
important significant major; common frequent; entire whole; currently now; enough sufficient
gravity gravitational; coast coastline shore; metre meter; kilometre kilometer km; centimetre centimeter cm
because since; kilogram kg; colour color; centre center; harbour harbor; percent percentage; film movie
"""
SYNONYMS = [group.split() for line in _GROUPS.splitlines() for group in line.split(";") if group]
